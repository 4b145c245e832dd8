import type { Extension, Page, Response } from "@crawl/core";
import { decode, isHtml, linkResolver, type Source } from "@crawl/html";
import { cssReferences, type Kind, type Reference, referencesOf } from "@crawl/html/references";
import { optionError } from "./errors.ts";

declare module "@crawl/core" {
  interface RequestMeta {
    /** What a page needs this file for, such as `"image"` or `"stylesheet"`. Set by the assets plugin. */
    asset?: Kind;
  }
}

/** What `assets` takes. */
export interface AssetsOptions {
  /** The largest asset, after decompression. Default: 1 GiB. */
  maxBytes?: number;
}

const HANDLER = "assets:read";
const NEEDED = new Set<Kind>(["image", "script", "stylesheet", "media", "asset", "frame"]);
/** A stylesheet or a frame is read into memory for its own references. */
export const MAX_TEXT_BYTES = 32 * 2 ** 20;
/** Stylesheets may import each other under ever new addresses. */
const MAX_NESTING = 10;

/** How an asset's own references are found, if it can have any. */
export function syntaxOf(kind: Kind, { headers }: Response): "css" | "html" | undefined {
  const type = headers["content-type"] ?? "";
  if (/html/i.test(type)) return kind === "frame" ? "html" : undefined;
  return kind === "stylesheet" || /^text\/css/i.test(type) ? "css" : undefined;
}

/** A stylesheet with its own charset, which no header need name. */
export function stylesheet(url: string, body: Uint8Array, type = ""): Source {
  const declared = /^@charset "(?!utf-16)([\w-]+)";/i.exec(Buffer.from(body.subarray(0, 64)).toString("latin1"))?.[1];
  const charset = /charset=[^;]+/i.exec(type)?.[0] ?? `charset=${declared ?? "utf-8"}`;
  return { url, body, headers: { "content-type": `text/css; ${charset}` } };
}

/**
 * Fetches what pages need to display, from any host: images, styles and what they import, scripts, fonts, media, and
 * frames from the page's own origin. It keeps nothing itself, so use it with `warc`, `mirror` or a cache.
 *
 * ```ts
 * engine.use(http()).use(assets()).use(warc("site.warc.gz"));
 * ```
 */
export function assets({ maxBytes = 2 ** 30 }: AssetsOptions = {}): Extension {
  if (!(maxBytes >= 1)) throw optionError(`The maxBytes of assets must be 1 or more, not ${maxBytes}.`);

  function follow(page: Page, base: Source, references: readonly Reference[]): void {
    const resolve = linkResolver(base);
    const nesting = page.request.meta.asset ? Number(Object(page.request.meta).nesting) + 1 : 0;
    const kinds = new Map<string, Kind>();
    for (const { value, kind } of references) {
      const url = NEEDED.has(kind) ? resolve(value) : undefined;
      if (!url || !/^https?:$/.test(url.protocol) || (kind === "frame" && url.origin !== new URL(page.url).origin))
        continue;
      url.hash = "";
      // A stylesheet is often preloaded first.
      if (kind === "stylesheet" || !kinds.has(url.href)) kinds.set(url.href, kind);
    }
    const how = { resource: true, stream: true, maxBytes, handler: HANDLER, headers: { accept: "*/*" } };
    if (nesting > MAX_NESTING) page.skip([...kinds.keys()], "trap");
    else for (const [url, asset] of kinds) page.follow({ url, key: `asset ${url}`, ...how, meta: { asset, nesting } });
  }

  async function read(page: Page): Promise<undefined> {
    const syntax = syntaxOf(page.request.meta.asset ?? "asset", page);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of page.stream ?? [page.body]) {
      size += chunk.length;
      if (syntax && size > MAX_TEXT_BYTES)
        throw new RangeError(`it is over ${MAX_TEXT_BYTES} bytes, too large to read`);
      if (syntax) chunks.push(chunk);
    }
    const { url, headers } = page;
    const body = Buffer.concat(chunks);
    // With no body, nothing in a stylesheet can be taken for a <base>.
    if (syntax === "css")
      follow(page, { url, body: "" }, cssReferences(decode(stylesheet(url, body, headers["content-type"]))));
    if (syntax === "html") follow(page, { url, body, headers }, referencesOf({ url, body, headers }));
  }

  return {
    name: "assets",
    handlers: { [HANDLER]: read },
    extract(page) {
      if (page.status < 300 && isHtml(page)) follow(page, page, referencesOf(page));
    },
  };
}
