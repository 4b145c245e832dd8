import { isUtf8 } from "node:buffer";
import type { Context, Request, RequestMeta, Response } from "@crawl/core";
import pLimit from "p-limit";
import { firstLine } from "../errors.ts";
import type { PageCookies } from "./cookies.ts";
import { toBytes, without } from "./headers.ts";

/** A request as Chromium's protocol describes it. */
export interface Asked {
  url: string;
  urlFragment?: string;
  method: string;
  headers: Record<string, string>;
  hasPostData?: boolean;
  postDataEntries?: { bytes?: string }[];
}

/** For each subrequest, known by its `meta`: the headers to send, given those that the other plugins have made. */
export type HeaderFixes = WeakMap<RequestMeta, (prepared: Record<string, string>) => Record<string, string>>;

/** As many as a browser sends to one host. */
const IN_FLIGHT = 6;
/** Chromium follows these itself, so that it knows which URL and origin a script or a style came from. */
const REDIRECTS = [301, 302, 303, 307, 308];
const SET_BY_CRAWLER = /^(?:user-agent|referer|accept-(?:encoding|language)|sec-ch-.*|host|content-length)$/;
const ONLY_FOR_DOCUMENT = /^(?:accept|cookie|referer|origin|range|content-.*|if-.*)$/;

/** The headers of a page's request that its subrequests to the same origin have too. */
export const sharedHeaders = ({ headers = {} }: Request): Record<string, string> => without(headers, ONLY_FOR_DOCUMENT);

/** Fetches what one page asks for, through the bus. */
export class Subrequests {
  /** Those that are queued or in flight, and when each was asked for. */
  readonly pending = new Map<Asked, number>();
  /** The first that got no answer, and how many did not. */
  readonly failures = { count: 0, first: "" };
  readonly #limit = pLimit(IN_FLIGHT);
  readonly #page: Request;
  readonly #context: Context;
  readonly #cookies: PageCookies;
  readonly #fixes: HeaderFixes;
  #lastEndedAt = 0;
  #isClosed = false;

  constructor(page: Request, context: Context, cookies: PageCookies, fixes: HeaderFixes) {
    this.#page = page;
    this.#context = context;
    this.#cookies = cookies;
    this.#fixes = fixes;
  }

  /** Gives nothing if the request fails, or the page is closed before its turn. */
  async fetch(asked: Asked): Promise<Response | undefined> {
    this.pending.set(asked, performance.now());
    try {
      return await this.#limit(() => (this.#isClosed ? undefined : this.#send(asked)));
    } catch (error) {
      this.failures.count++;
      this.failures.first ||= `${asked.url}: ${firstLine(error)}`;
      return undefined;
    } finally {
      this.pending.delete(asked);
      this.#lastEndedAt = performance.now();
    }
  }

  /** Whether all that was asked for since a time has been in for `ms`. Older requests may never end. */
  isQuiet(ms: number, since = 0): boolean {
    return performance.now() - this.#lastEndedAt >= ms && [...this.pending.values()].every((at) => at < since);
  }

  close(): void {
    this.#isClosed = true;
  }

  async #send(asked: Asked): Promise<Response> {
    const { url, method } = asked;
    const { url: from, session, proxy } = this.#page as Request & { proxy?: string | false };
    const own = Object.fromEntries(
      Object.entries(asked.headers).map(([name, text]) => [name.toLowerCase(), toBytes(text)]),
    );
    const inherited = new URL(url).origin === new URL(from).origin ? sharedHeaders(this.#page) : {};
    const meta = {};
    this.#fixes.set(meta, (prepared) => {
      // The open page's cookies are newer than the jar's. An If-* header is sent only if the page's script set it.
      const cookie = this.#cookies.header(prepared.cookie, own.cookie);
      const headers = Object.entries(prepared).filter(([name]) => !name.startsWith("if-") || name in own);
      return { ...Object.fromEntries(headers), ...(cookie && { cookie }) };
    });
    const response = await this.#context.fetch({
      url,
      method,
      headers: { ...inherited, ...without(own, SET_BY_CRAWLER) },
      body: bodyOf(asked),
      handleStatuses: REDIRECTS,
      from,
      session,
      meta,
      // Being auxiliary, it is not rendered; but a cache keeps it apart from a page of the same URL.
      render: true,
      ...(proxy !== undefined && { proxy }),
    });
    this.#cookies.heard(response);
    return response;
  }
}

export function bodyOf({ hasPostData, postDataEntries: parts }: Asked): string | undefined {
  if (!hasPostData) return undefined;
  const body = Buffer.concat(parts?.map(({ bytes = "" }) => Buffer.from(bytes, "base64")) ?? []);
  if (parts?.every(({ bytes }) => bytes !== undefined) && isUtf8(body)) return body.toString();
  throw new Error("only a body of UTF-8 text can be sent");
}
