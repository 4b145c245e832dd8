import type { Failure, Request, Response } from "@crawl/core";
import { isEmpty } from "./checks.ts";
import type { RecordStore, Visit } from "./records.ts";
import type { Urls } from "./urls.ts";

/** An unreachable robots.txt is the first sign of a dead host, so the error behind it is what counts. */
function codeOf(error: unknown): string {
  const { code = "", cause }: { code?: unknown; cause?: unknown } = Object(error);
  return (code === "ROBOTS_UNREACHABLE" && codeOf(cause)) || String(code);
}

/** Records how each request ended, in the commit that finishes it. */
export class Visits {
  readonly #records: RecordStore;
  readonly #urls: Urls;

  constructor(records: RecordStore, urls: Urls) {
    this.#records = records;
    this.#urls = urls;
  }

  /** The URL that a request was queued for. A page's `id` is the URL under which it was de-duplicated. */
  targetOf({ id, url, redirects, meta }: Request): number {
    return this.#urls.idOf(meta.auditCheck?.url ?? (/^https?:/.test(id) ? id : (redirects?.[0]?.url ?? url)));
  }

  answered(request: Request, response: Response & { robots?: { noindex: boolean } }): void {
    const type = response.headers["content-type"]?.split(";")[0]?.trim().toLowerCase();
    const [noindex, empty] = [response.robots?.noindex || undefined, isEmpty(request, response) || undefined];
    this.#save(request, { status: response.status, type, noindex, empty });
  }

  failed({ request, reason, response, error }: Failure): void {
    this.#save(request, { status: response?.status, failure: { reason, code: codeOf(error) } });
  }

  /** `url` is the request's own, or that of the redirect that was not followed. */
  skipped(request: Request, url: string, reason: string): void {
    this.#save(request, { skipped: reason }, url === request.url ? undefined : url.split("#")[0]);
  }

  /** Requests keep their hops' statuses too, but not that of a hop that is skipped. */
  noteRedirect({ url, status, headers: { location } }: Response): void {
    if (status >= 300 && status < 400 && location !== undefined)
      this.#records.set("redirect", this.#urls.idOf(url), status);
  }

  #save(request: Request, outcome: Omit<Visit, "end" | "hops">, further?: string): void {
    const { url, auxiliary, meta, redirects = [] } = request;
    if (auxiliary && !meta.auditCheck) return;
    for (const hop of redirects) this.#records.set("redirect", this.#urls.idOf(hop.url), hop.status);
    const path = [...redirects.map((hop) => hop.url), url, ...(further ? [further] : [])];
    const hops = path.map((each) => this.#urls.idOf(each));
    const end = hops.pop() as number;
    const dropsFragment = meta.auditFragment || redirects.some(({ status }) => status === 200) || undefined;
    const visit = { hops: hops.length > 0 ? hops : undefined, dropsFragment, end, ...outcome };
    this.#records.set(auxiliary ? "check" : "visit", this.targetOf(request), visit, request);
  }
}
