import type { Response } from "@crawl/core";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import { percentEncodeAfterEncoding } from "@exodus/bytes/whatwg.js";
import { getEncoding } from "encoding-sniffer/sniffer";
import { Parser } from "htmlparser2";
import { parseRefresh, type Refresh, targetOf } from "./refresh.ts";

/** A browser that runs scripts acts on no tag inside these. */
const INERT = new Set(["noscript", "template", "iframe", "noembed", "noframes"]);
/** The search ends at this depth, since the parser's time grows with its square. */
const MAX_DEPTH = 512;

/** The absolute URL to which a page's first valid `<meta http-equiv="refresh">` leads, if any. */
export function metaRefreshTarget({ url, headers, body }: Response): string | undefined {
  const transportLayerEncodingLabel = /;\s*charset\s*=\s*["']?([^\s"';,]+)/i.exec(headers["content-type"] ?? "")?.[1];
  const encoding = getEncoding(body, { transportLayerEncodingLabel, defaultEncoding: "UTF-8", maxBytes: 8192 });
  const { refresh, base } = findTags(legacyHookDecode(body, encoding));
  const target = targetOf(refresh);
  if (target === undefined) return undefined;
  const declared = base === undefined ? null : URL.parse(encodeQuery(base, encoding), url);
  const against = declared && !/^(?:data|javascript):$/.test(declared.protocol) ? declared.href : url;
  return URL.parse(encodeQuery(target, encoding), against)?.href;
}

/** A browser acts on a refresh as soon as it meets it, so a `<base>` counts only if it comes first. */
function findTags(html: string): { refresh?: Refresh; base?: string } {
  const found: ReturnType<typeof findTags> = {};
  let [inert, depth] = [0, 0];
  const parser = new Parser({
    onopentag(name, { href, content = "", "http-equiv": pragma }) {
      if (++depth > MAX_DEPTH) parser.pause();
      if (INERT.has(name)) inert++;
      if (inert > 0 || found.refresh) return;
      if (name === "base") found.base ??= href;
      if (name === "meta" && pragma?.toLowerCase() === "refresh") found.refresh = parseRefresh(content);
      if (found.refresh) parser.pause();
    },
    onclosetag(name) {
      depth--;
      if (INERT.has(name)) inert--;
    },
  });
  parser.end(html);
  return found;
}

/** The URL standard spells a query, though not a path, in the charset of the page. */
const encodeQuery = (target: string, encoding: string): string =>
  /^(?:utf-|replacement)/i.test(encoding)
    ? target
    : target.replace(
        /^([^?#]*\?)([^#]+)/,
        (_, start: string, query: string) =>
          start + percentEncodeAfterEncoding(encoding, query.replace(/[\t\n\r]/g, ""), "\"#'<>"),
      );
