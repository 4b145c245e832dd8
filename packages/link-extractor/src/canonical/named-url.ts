import type { Page } from "@crawl/core";
import { compileFields, isHtml, linkResolver } from "@crawl/html";

const LINK_HEADER = /<([^>]*)>[^,<]*;\s*rel\s*=\s*(?:"[^"]*)?\bcanonical\b/i;

/** Makes a function that gives the URL that a page names as canonical, in its markup or else in a `Link` header. */
export function canonicalReader(): (page: Page) => string | undefined {
  const read = compileFields({ href: { selector: 'link[rel~="canonical" i]::attr(href)' } });
  return (page) => {
    const written = isHtml(page) ? String(read(page).href ?? "").trim() : "";
    const sent = LINK_HEADER.exec(page.headers.link ?? "")?.[1];
    const url = written ? linkResolver(page)(written) : sent && URL.parse(sent, page.url);
    return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
  };
}
