import type { Request, Response } from "@crawl/core";
import type { BrowserContext, Cookie } from "playwright-core";
import { toBytes, toText } from "./headers.ts";

const pairsOf = (header = ""): string[] => header.split(/;\s*/).filter(Boolean);
const linesOf = ({ headers }: Response): string[] => headers["set-cookie"]?.split("\n") ?? [];
const nameOf = (line: string): string => /^([^=;]*)=/.exec(line)?.[1]?.trim() ?? "";
const pairOf = (line: string): string => (line.split(";")[0] ?? "").replace(/\s*=\s*/, "=").trim();
const pairIn = ({ name, value }: Cookie): string => toBytes(name ? `${name}=${value}` : value);

/**
 * Keeps one page's cookies in step with the jar. The jar hears from subrequests at once, but from the document and
 * its scripts only when the page is done.
 */
export class PageCookies {
  readonly #request: Request;
  readonly #fromDocument: string[];
  /** Set-Cookie lines for the cookies of the request that the browser took. */
  readonly #seeded: string[] = [];
  /** The `name=value` pairs that are no news to the jar. */
  readonly #known = new Set<string>();
  readonly #setBySubrequests = new Set<string>();

  constructor(request: Request, document: Response) {
    this.#request = request;
    this.#fromDocument = linesOf(document);
  }

  /** Gives the browser the request's cookies. A Cookie header has no attributes, so they hold for the whole host. */
  async seed(context: BrowserContext): Promise<void> {
    const url = new URL("/", this.#request.url).href;
    const taken = new Set(this.#fromDocument.map(nameOf));
    for (const pair of pairsOf(this.#request.headers?.cookie)) {
      const name = nameOf(pair);
      if (taken.has(name)) continue;
      taken.add(name);
      this.#known.add(pair);
      await context.addCookies([{ url, name: toText(name), value: toText(pair.slice(pair.indexOf("=") + 1)) }]).then(
        () => this.#seeded.push(`${pair}; Path=/`),
        // The jar still sends a cookie that Chromium finds invalid.
        () => {},
      );
    }
  }

  /** Notes what a subrequest has put in the jar. */
  heard(response: Response): void {
    const isOwn = new URL(response.url).hostname === new URL(this.#request.url).hostname;
    for (const line of linesOf(response)) {
      this.#known.add(pairOf(line));
      if (isOwn || /;\s*domain\s*=/i.test(line)) this.#setBySubrequests.add(nameOf(line));
    }
  }

  /** A subrequest's Cookie header: the jar's, except where the browser's is newer. */
  header(fromJar: string | undefined, fromBrowser: string | undefined): string {
    const newer = pairsOf(fromBrowser).filter((pair) => !this.#known.has(pair));
    const names = new Set(newer.map(nameOf));
    return [...pairsOf(fromJar).filter((pair) => !names.has(nameOf(pair))), ...newer].join("; ");
  }

  /** The Set-Cookie lines that bring the jar up to date. */
  async changes(context: BrowserContext): Promise<string[]> {
    const cookies = await context.cookies();
    const [pairs, names] = [new Set(cookies.map(pairIn)), new Set(cookies.map(({ name }) => toBytes(name)))];
    const current = this.#fromDocument.filter(
      (line) => pairs.has(pairOf(line)) || !this.#setBySubrequests.has(nameOf(line)),
    );
    const removed = [...this.#seeded, ...current].filter((line) => !names.has(nameOf(line)));
    const served = new Set([...this.#known, ...this.#fromDocument.map(pairOf)]);
    const host = `.${new URL(this.#request.url).hostname}`;
    const scripted = cookies.filter(
      (cookie) => !served.has(pairIn(cookie)) && host.endsWith(cookie.domain.replace(/^\.?/, ".")),
    );
    return [...current, ...removed.map((line) => `${line}; Max-Age=0`), ...scripted.map(lineOf)];
  }
}

function lineOf(cookie: Cookie): string {
  const { domain, path, expires, secure } = cookie;
  return [
    pairIn(cookie),
    `Path=${path}`,
    ...(domain.startsWith(".") ? [`Domain=${domain}`] : []),
    ...(expires > 0 ? [`Expires=${new Date(expires * 1000).toUTCString()}`] : []),
    ...(secure ? ["Secure"] : []),
  ].join("; ");
}
