import type { Context, Request } from "@crawl/core";
import { httpError } from "../errors.ts";
import type { Health, Outage } from "./health.ts";

/** The summary names this many hosts that were given up on, and adds up the rest. */
const NAMED_HOSTS = 10;

const siteOf = (host: string): string => host.replace(/^www\./, "");
const duration = (ms: number): string =>
  ms < 120_000 ? `${Math.round(ms / 1000)} s` : `${Math.round(ms / 60_000)} min`;

/** What the user is told of an outage, and what becomes of the run when one lasts too long. */
export class Reporter {
  readonly #context: Context;
  readonly #maxOutageMs: number;
  /** The start URLs' hosts, without `www.`. At most two are kept, since all that matters is whether there is only one. */
  readonly #startSites = new Set<string>();
  readonly #named = new Set<string>();

  constructor(context: Context, maxOutageMs: number) {
    this.#context = context;
    this.#maxOutageMs = maxOutageMs;
  }

  noteSeed(url: string): void {
    if (this.#startSites.size < 2) this.#startSites.add(siteOf(new URL(url).host));
  }

  /** A host that the only start host redirects to counts as that host. It is stored, as a resumed run sees no redirect. */
  noteStartHop({ host }: Health): void {
    if (this.#startSites.size === 1) this.#context.storage.set(`start ${siteOf(host)}`, true);
  }

  wait({ host, cause }: Health, { since, probes }: Outage): void {
    const limit = this.#maxOutageMs < Infinity ? ` of up to ${duration(this.#maxOutageMs)}` : "";
    this.#context.emit("wait", { host, reason: `down (${cause}), ${duration(Date.now() - since)}${limit}` });
    // One failed probe may be chance, so the warning waits for the second.
    if (probes === 2)
      this.#context.logger.warn(`${host} has stopped answering (${cause}). Its URLs are held until it is back.`);
  }

  back({ host }: Health, { since, probes, givenUp }: Outage): void {
    this.#context.emit("wait", { host, reason: undefined });
    if (probes >= 2 || givenUp) this.#context.logger.info(`${host} is back after ${duration(Date.now() - since)}.`);
  }

  /** Stops the run if this is its only start host, and returns whether it did. */
  async giveUp({ host, cause }: Health, { since }: Outage): Promise<boolean> {
    const { storage, logger, stop, emit } = this.#context;
    const site = siteOf(host);
    const facts = `${host} has been down for ${duration(Date.now() - since)} (${cause})`;
    const isOnlyStart =
      this.#startSites.size === 1 && (this.#startSites.has(site) || (await storage.get(`start ${site}`)) === true);
    emit("wait", { host, reason: undefined });
    if (isOnlyStart) stop("host-down", { failure: `${facts}. To wait longer, raise --max-outage (maxOutageMs).` });
    else logger.warn(`${facts}, so its remaining URLs fail (--max-outage, maxOutageMs).`);
    return isOnlyStart;
  }

  /** Fails a request for a host that was given up on. */
  refuse({ host, cause }: Health, request: Request): never {
    if (this.#named.size < NAMED_HOSTS) this.#named.add(host);
    const label = this.#named.has(host) ? `Failed as ${host} was down` : "Failed as other hosts were down";
    if (!request.auxiliary || request.resource) this.#context.count(label, 1, request);
    throw httpError("CRAWL_HOST_DOWN", `${host} is down (${cause})`);
  }
}
