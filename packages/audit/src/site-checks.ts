// The built-in rules that need only what `checkSite` is given.
import type { AuditSite, SitePage, SiteProblem } from "./rule.ts";
import { counted } from "./words.ts";

export type SiteCheck = (site: AuditSite) => Iterable<SiteProblem>;
type Markup = NonNullable<SitePage["markup"]>;

/** A check of each HTML page by itself. */
export const eachPage = (
  check: (page: SitePage, markup: Markup, site: AuditSite) => string | false | null,
): SiteCheck =>
  function* (site) {
    for (const page of site.pages()) {
      const detail = page.markup && check(page, page.markup, site);
      if (detail) yield { url: page.url, detail };
    }
  };

/** A check that no two indexable pages share a fact. `say` begins the detail, which then names another such page. */
export const duplicates = (
  factOf: (page: SitePage) => string | null | undefined,
  say = (fact: string): string => `"${fact}", as on`,
): SiteCheck =>
  function* (site) {
    const groups = new Map<string, string[]>();
    for (const page of site.pages()) {
      const fact = page.indexable && factOf(page);
      if (fact && !groups.get(fact)?.push(page.url)) groups.set(fact, [page.url]);
    }
    for (const [fact, urls] of groups) {
      if (urls.length < 2) continue;
      const others = urls.length > 2 ? ` and ${counted(urls.length - 2, "other page")}` : "";
      const [first, rest] = [urls[1], urls[0]].map((other) => `${say(fact)} ${other}${others}`);
      for (const url of urls) yield { url, detail: (url === urls[0] ? first : rest) as string };
    }
  };

export function orphans(site: AuditSite): Iterable<SiteProblem> {
  // A crawl of sitemaps alone has no start page to count clicks from.
  if (!site.isWhole || ![...site.pages()].some(({ clicks }) => clicks === 0)) return [];
  return eachPage(
    ({ indexable, clicks, inlinks }) =>
      indexable && clicks === null && (inlinks > 0 ? "Only other orphans link to it" : "No page links to it"),
  )(site);
}
