import type { Response } from "@crawl/core";
import { decode } from "@crawl/html";
import type { Asked } from "../network/subrequests.ts";
import type { Captured } from "../options.ts";

const MAX_RESPONSES = 10_000;
/** What some APIs put before their JSON, so that it cannot be run as a script. */
const GUARD = /^(?:\)\]\}',?|while\s*\(1\);|for\s*\(;;\);)/;

/** Keeps the JSON that one page's scripts fetch from the URLs that match. */
export class Capture {
  /** How many matching requests have no answer yet. */
  pending = 0;
  /** How many responses have been kept. */
  count = 0;
  readonly #pattern: RegExp;
  readonly #maxBytes: number;
  /** In the order of the requests, with a hole for each that gave nothing. */
  readonly #slots: (Captured | undefined)[] = [];
  /** A redirect's target takes the place of the request that was redirected. */
  readonly #redirected = new Map<string, number>();
  readonly #seen = new Set<string>();
  readonly #problems = new Map<string, { count: number; first: string }>();
  #bytes = 0;

  constructor(pattern: RegExp, maxBytes: number) {
    this.#pattern = pattern;
    this.#maxBytes = maxBytes;
  }

  /** Listens in on a request of the page. */
  async watch(asked: Asked, answer: Promise<Response | undefined>): Promise<Response | undefined> {
    const inherited = this.#redirected.get(asked.url);
    if (asked.method === "OPTIONS" || (inherited === undefined && asked.url.search(this.#pattern) < 0)) return answer;
    this.#redirected.delete(asked.url);
    const slot = inherited ?? this.#slots.push(undefined) - 1;
    this.pending++;
    const response = await answer.finally(() => this.pending--);
    const location = response && response.status >= 300 && response.status < 400 && response.headers.location;
    if (location) this.#redirected.set(URL.parse(location, asked.url)?.href ?? "", slot);
    else if (response) this.#slots[slot] = this.#read(asked, response);
    return response;
  }

  /** Gives the responses, and warns of those that were left out. */
  finish(warn: (message: string) => void): Captured[] {
    for (const [problem, { count, first }] of this.#problems)
      warn(`${count} of the responses to capture ${count === 1 ? "was" : "were"} ${problem}, first ${first}`);
    if (this.pending > 0)
      warn(`${this.pending} of the responses to capture had not come in time (timeoutMs, --timeout)`);
    return this.#slots.filter((captured) => captured !== undefined);
  }

  #read({ url, method, postDataEntries }: Asked, response: Response): Captured | undefined {
    const { status, body } = response;
    if (status >= 400) return this.#leaveOut("an error", `${url} (HTTP ${status})`);
    if (body.length === 0) return undefined;
    if (this.#bytes + body.length > this.#maxBytes || this.count >= MAX_RESPONSES)
      return this.#leaveOut(
        `over the page's limit of ${this.#maxBytes} bytes (maxBytes) or ${MAX_RESPONSES} responses`,
        url,
      );
    const text = decode(response).replace(GUARD, "");
    // A page that polls, or fetches again what scrolls back into view, would give its rows twice.
    const identity = JSON.stringify([url, postDataEntries, text]);
    if (this.#seen.has(identity)) return undefined;
    try {
      const captured = { url, method, status, text, json: JSON.parse(text) };
      this.#seen.add(identity);
      this.#bytes += body.length;
      this.count++;
      return captured;
    } catch {
      return this.#leaveOut("not JSON", url);
    }
  }

  #leaveOut(problem: string, url: string): undefined {
    const { count = 0, first = url } = this.#problems.get(problem) ?? {};
    this.#problems.set(problem, { count: count + 1, first });
  }
}
