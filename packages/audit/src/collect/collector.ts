import type { Context, Events, Fetched, Harvest, Next, Page, Request } from "@crawl/core";
import { decode, isHtml } from "@crawl/html";
import { cssReferences, headerReferences, KINDS, type Kind } from "@crawl/html/references";
import type { OldSite } from "../move/old-site.ts";
import type { AuditOptions } from "../options.ts";
import { readPage } from "../read/page.ts";
import { AnswerMemory } from "./answer-memory.ts";
import { BusyHosts } from "./busy-hosts.ts";
import { checkRequest, FAILED, headThenGet, isEmpty, PROBED } from "./checks.ts";
import { Follower, pageRequest } from "./follower.ts";
import { type PageRecord, RecordStore, type Reference } from "./records.ts";
import { Resolver } from "./resolver.ts";
import { Site } from "./site.ts";
import { Urls } from "./urls.ts";
import { Visits } from "./visits.ts";

/** An address that no site has, to learn how the server answers for a missing page. */
const NO_SUCH_PAGE = "crawl-audit-no-such-page";

/** What was gathered, for the rules to judge. */
export interface Collected {
  records: RecordStore;
  urls: Urls;
  site: Site;
  /** Present if other hosts' answers are remembered. */
  memory?: AnswerMemory;
  /** Present if the site is compared with what it was before. */
  old?: OldSite;
}

const targetsOf = (references: Reference[], kind: Kind): number[] =>
  references.filter((reference) => KINDS[reference[1]] === kind).map(([target]) => target);

/** The crawling half of an audit: it follows and checks references, and records what it meets. */
export class Collector {
  readonly collected: Collected;
  readonly visits: Visits;
  /** Listeners cannot wait, so what they queue is awaited before the crawl may end. */
  readonly adding: Promise<void>[] = [];
  readonly #context: Context;
  readonly #external: boolean;
  readonly #resolver: Resolver;
  readonly #follower: Follower;
  readonly #busyHosts = new BusyHosts();

  private constructor(context: Context, { external = true }: AuditOptions, collected: Collected) {
    const { records, urls, site } = collected;
    this.collected = collected;
    this.visits = new Visits(records, urls);
    this.#context = context;
    this.#external = external;
    this.#resolver = new Resolver(urls);
    this.#follower = new Follower(urls, site, external);
  }

  static async open(context: Context, options: AuditOptions, old?: OldSite): Promise<Collector> {
    const records = await RecordStore.open(context);
    const [urls, site] = [await Urls.open(records, context.keyOf), await Site.open(context.storage, options)];
    const { maxAgeMs } = options;
    const memory = maxAgeMs === undefined ? undefined : await AnswerMemory.open(context, records, urls, maxAgeMs);
    return new Collector(context, options, { records, urls, site, memory, old });
  }

  async fetch(request: Request, next: Next): Promise<Fetched> {
    const { site } = this.collected;
    const { auditCheck } = request.meta;
    // A kill can leave a start page's redirect in the queue, and lose the record of the host that it led to.
    if (request.seed && !request.auxiliary) site.join(request.url);
    const send: Next = auditCheck && !site.owns(request.url) ? (each) => this.#busyHosts.fetch(each, next) : next;
    const fetched = await (auditCheck && request.method === "HEAD" ? headThenGet(request, send) : send(request));
    if ("status" in fetched) this.visits.noteRedirect(fetched);
    return fetched;
  }

  page(page: Page, harvest: Pick<Harvest<unknown>, "links">, problems: PageRecord["problems"]): void {
    const { records, urls } = this.collected;
    const { request } = page;
    const id = urls.idOf(page.url);
    const { markup, references: written } = readPage(page);
    if (page.headers.link) written.push(...headerReferences(page.headers.link, page.url));
    const references = this.#resolver.resolve(page, written);
    const [canonical] = targetsOf(references, "canonical");
    const file = page.headers["content-location"];
    records.set(
      "page",
      id,
      { ...markup, canonical, hreflang: targetsOf(references, "hreflang"), file, problems },
      request,
    );
    records.set("references", id, references, request);
    // A staging site says nofollow on every page, and would pass with only its first page read.
    const { robots } = page as { robots?: object };
    if (robots) Object.assign(page, { robots: { ...robots, nofollow: false } });
    for (const [target, init] of this.#follower.requestsFor(references, request.depth)) {
      const before = harvest.links.length;
      page.follow(init);
      const admitted = init.resource ? undefined : (harvest.links[before] as Request | undefined);
      if (admitted && admitted.id !== init.url) records.set("same", target, this.visits.targetOf(admitted));
    }
    if (request.seed) {
      const url = new URL(NO_SUCH_PAGE, page.url).href;
      page.follow({ url, auxiliary: true, handler: PROBED, errorHandler: FAILED, retries: 0 });
    }
  }

  checked(page: Page): void {
    const { records, urls, site, memory } = this.collected;
    const { request } = page;
    const { url, as } = request.meta.auditCheck ?? {};
    this.visits.answered(request, page);
    if (url === undefined) return;
    if (!site.owns(url) && !site.owns(page.url) && !isEmpty(request, page)) memory?.keep(url, page);
    if (!site.owns(page.url)) return;
    const isMarkup = /html/i.test(page.headers["content-type"] ?? "");
    if (as === "file" && isMarkup) page.follow({ ...pageRequest(url), depth: request.depth });
    if (as !== "stylesheet" || isMarkup) return;
    const id = urls.idOf(page.url);
    // With no body, nothing in the stylesheet can be taken for a <base>.
    const references = this.#resolver.resolve({ url: page.url, body: "" }, cssReferences(decode(page)));
    records.set("stylesheet", id, true, request);
    records.set("references", id, references, request);
    for (const [, init] of this.#follower.requestsFor(references, request.depth)) page.follow(init);
  }

  probed(page: Page): void {
    const { records, urls } = this.collected;
    if (isHtml(page)) records.set("missing", urls.idOf(page.url), readPage(page).markup.content, page.request);
  }

  /** A page that is not to be crawled, for its depth or for where it redirects to, is still checked. */
  skipped({ url, reason, request, acts }: Events["skip"] & { acts?: boolean }): void {
    const { records, urls } = this.collected;
    if (acts) records.set("logout", urls.idOf(url), true);
    if (!request) return;
    this.visits.skipped(request, url, reason);
    const isWanted = reason === "depth" || reason === "filtered" || (reason === "offsite" && this.#external);
    if (request.auxiliary || !isWanted) return;
    const check = { ...checkRequest(url.replace(/#.*/, ""), "link"), from: request.from ?? request.url };
    const adding = this.#context.add([check]);
    // The error is not lost: `idle` awaits it.
    adding.catch(() => {});
    this.adding.push(adding);
  }
}
