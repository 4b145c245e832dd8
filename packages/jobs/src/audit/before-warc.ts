import { open } from "node:fs/promises";
import { constants, gunzipSync } from "node:zlib";
import type { EarlierPage } from "@crawl/audit";
import { linkResolver, type Source, select } from "@crawl/html";

const NOINDEX = /(?:^|[\s,;])(?:noindex|none)(?:$|[\s,;])/i;
/** What a crawler asks for on its own account, and no visitor does. */
const CRAWLERS_OWN = /\/(?:robots\.txt|[^/]*sitemap[^/]*\.(?:xml|txt|gz)|crawl-audit-no-such-page)$/i;

/** Looks only at the first bytes, since an archive can be larger than memory. */
export async function isWarc(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(4096)).finally(() => file.close());
  const start = buffer.subarray(0, bytesRead);
  const bytes =
    start[0] === 0x1f && start[1] === 0x8b ? gunzipSync(start, { finishFlush: constants.Z_SYNC_FLUSH }) : start;
  return bytes.toString("latin1", 0, 5) === "WARC/";
}

function factsOf(source: Source & { url: string }): { title?: string; indexable: boolean } {
  const page = select(source);
  const directives = page.css('meta[name="robots" i]').map((meta) => meta.attr("content"));
  const written = page.css('link[rel~="canonical" i]').attr("href");
  const canonical = written && linkResolver(source)(written);
  // An archive of a staging host names the live one in its canonicals, so only the paths are compared.
  const pathOf = ({ pathname, search }: URL): string => pathname.replace(/index\.html?$/, "") + search;
  const isCopy = canonical && pathOf(canonical) !== pathOf(new URL(source.url));
  return { title: page.css("title").text(), indexable: !isCopy && !NOINDEX.test(directives.join()) };
}

/** The addresses in a web archive, with what they answered. Of two answers for one URL, the later counts. */
export async function warcPages(path: string, warn: (message: string) => void): Promise<EarlierPage[]> {
  const { readWarc } = await import("@crawl/archive").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ERR_MODULE_NOT_FOUND"
      ? new Error("reading a WARC needs an optional package. Install @crawl/archive")
      : error;
  });
  const pages: EarlierPage[] = [];
  for await (const { url, status, headers, read } of readWarc(path, { warn })) {
    if (!/^https?:/.test(url) || !URL.canParse(url) || CRAWLERS_OWN.test(url)) continue;
    const type = headers["content-type"]?.split(";")[0]?.trim().toLowerCase();
    const redirect = status >= 300 && headers.location ? URL.parse(headers.location, url)?.href : undefined;
    const page: EarlierPage = { url, status, type, redirect };
    try {
      if (status === 200 && type?.includes("html")) Object.assign(page, factsOf({ url, headers, body: await read() }));
    } catch (error) {
      warn(`${url} in ${path} could not be read, so it is taken to have been indexable: ${Object(error).message}`);
    }
    pages.push(NOINDEX.test(headers["x-robots-tag"] ?? "") ? { ...page, indexable: false } : page);
  }
  return pages;
}
