import { percentEncodeAfterEncoding } from "@exodus/bytes/whatwg.js";

/** Resolves a link's value, or gives `undefined` if it is not a URL. */
export type Resolve = (value: string) => URL | undefined;

function parse(value: string, base: string | undefined): URL | undefined {
  try {
    return new URL(value, base);
  } catch {
    return undefined;
  }
}

/** A browser sends a link's query, though not its path, in the charset of the page (URL Standard, "query state"). */
function encodeQuery(value: string, encoding: string): string {
  const [, start, query] = /^([^?#]*\?)([^#]+)/.exec(value) ?? [];
  if (!start || !query) return value;
  const encoded = percentEncodeAfterEncoding(encoding, query.replace(/[\t\n\r]/g, ""), "\"#'<>");
  return start + encoded + value.slice(start.length + query.length);
}

/** Resolves as a browser does on the page at `url`, whose first `<base>` has the `href` in `base`. */
export function resolver(url: string | undefined, base: string | undefined, encoding: string): Resolve {
  const legacy = !/^(utf-|replacement)/i.test(encoding);
  const resolve = (value: string, against: string | undefined) =>
    parse(legacy ? encodeQuery(value, encoding) : value, against);
  const declared = base === undefined ? undefined : resolve(base, url);
  const baseUrl = declared && !/^(data|javascript):$/.test(declared.protocol) ? declared.href : url;
  return (value) => resolve(value, baseUrl);
}
