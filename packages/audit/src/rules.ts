import type { AuditRule } from "./rule.ts";
import { duplicates, eachPage, orphans, type SiteCheck } from "./site-checks.ts";
import { counted } from "./words.ts";

// Rules with no check here are about references and answers. They share one pass over the graph, in judge/.
const error = (why: string, how: string): AuditRule => ({ severity: "error", why, how });
const warning = (why: string, how: string, checkSite?: SiteCheck): AuditRule => ({
  severity: "warning",
  why,
  how,
  ...(checkSite && { checkSite }),
});

/**
 * Every built-in rule, the most urgent first.
 *
 * ```ts
 * console.log(RULES["broken-link"].how);
 * ```
 */
export const RULES = {
  "page-lost": error(
    "The address answered before, so bookmarks, search results and other sites' links now lead to an error.",
    "Redirect it to its new page with a 301. --redirects FILE writes the proposed pairs.",
  ),
  "page-deindexed": error(
    "Search engines could index the page before, and will now drop it.",
    "Remove the noindex, the robots.txt rule or the canonical that shuts it out.",
  ),
  "broken-link": error(
    "Whoever follows the link gets an error.",
    "Correct or remove it on the referring pages, or redirect the address.",
  ),
  "broken-asset": error(
    "The page loads without an image, script, style or media file.",
    "Publish the file, or correct its address where it is referred to.",
  ),
  "broken-fragment": error(
    "The page opens at its top, since nothing on it has this id.",
    "Give the section that id, or correct the part after the #.",
  ),
  "redirect-loop": error(
    "The redirects never reach a page, so a browser gives up.",
    "Remove the redirect that leads back.",
  ),
  "page-sent-home": warning(
    "Visitors lose the page that they came for, and search engines take it for missing.",
    "Redirect it to the page that took its place, or answer 410 if there is none.",
  ),
  "mixed-content": warning(
    "Browsers block or upgrade what an https page loads over http.",
    "Refer to it by its https address.",
  ),
  "soft-404": warning(
    "It seems to be missing but answers 200, which hides broken links from checks and search engines.",
    "Have the server answer 404, or restore the content.",
  ),
  "sitemap-invalid": warning(
    "Search engines may refuse a sitemap that breaks the protocol.",
    "Mend its syntax, or split it into files of 50,000 URLs and 50 MB at most.",
  ),
  "canonical-not-indexable": warning(
    "The page asks to be indexed under an address that cannot be.",
    "Point its canonical at the final, indexable address.",
  ),
  "sitemap-not-indexable": warning(
    "The sitemap offers search engines an address that they cannot index.",
    "List the final, canonical address, or take the entry out.",
  ),
  "hreflang-no-return": warning(
    "Search engines ignore a translation that does not name the page in return.",
    "Give every language's page the same set of hreflang links.",
  ),
  orphan: warning(
    "No path of links leads here from the start page.",
    "Link to it from a related page, or retire it.",
    orphans,
  ),
  "title-missing": warning(
    "Tabs, bookmarks and search results have no name for the page.",
    "Add a <title> that says what it is about.",
    eachPage(({ title }) => !title && "No <title>, or an empty one"),
  ),
  "content-duplicate": warning(
    "Several addresses have the same content, and compete in search results.",
    "Redirect the copies, or name one of them as canonical.",
    duplicates(
      ({ markup }) => markup?.digest,
      () => "The same content as",
    ),
  ),
  "title-duplicate": warning(
    "Pages with one title cannot be told apart in search results.",
    "Give each its own.",
    duplicates(({ title }) => title),
  ),
  "redirect-chain": warning("Each extra hop delays the page.", "Link or redirect straight to the final address."),
  "id-duplicate": warning(
    "The link leads to the first element with this id, which may not be the one that was meant.",
    "Give each element its own id.",
  ),
  "not-in-sitemap": warning(
    "Search engines find an unlisted page later, if at all.",
    "Add it to the sitemap, or mark it noindex.",
    eachPage(
      ({ indexable, inSitemap }, _, { isWhole, hasSitemap }) =>
        isWhole && hasSitemap && indexable && !inSitemap && "No sitemap lists it",
    ),
  ),
  "h1-missing": warning(
    "Screen readers and search engines find no main heading.",
    "Put the page's heading in an <h1>.",
    eachPage((_, { h1s }) => h1s === 0 && "No <h1>"),
  ),
  "alt-missing": warning(
    "People who cannot see an image are not told what it shows.",
    'Describe it in an alt attribute, or write alt="" if it is decoration.',
    eachPage(
      (_, { withoutAlt }) =>
        withoutAlt && `${counted(withoutAlt.count, "image")} with no alt; the first is "${withoutAlt.first}"`,
    ),
  ),
  "description-missing": warning(
    "Search results show whatever text the engine picks.",
    'Add a <meta name="description"> of a sentence or two.',
    eachPage(({ description }) => !description && "No meta description, or an empty one"),
  ),
  "description-duplicate": warning(
    "Pages with one description look alike in search results.",
    "Give each its own.",
    duplicates(({ description }) => description),
  ),
  "h1-multiple": warning(
    "It is unclear which heading is the page's own.",
    "Keep one <h1>, and make the others <h2>.",
    eachPage((_, { h1s }) => h1s > 1 && `${h1s} <h1> headings`),
  ),
  "unverified-link": warning(
    "It could not be checked, and may well work for people.",
    "Open it in a browser, and ignore the address if it works.",
  ),
} satisfies Record<string, AuditRule>;

/** The name of a built-in rule, such as `"broken-link"`. */
export type RuleName = keyof typeof RULES;

/** The name of a built-in rule or of a plugin's. */
export type AnyRuleName = RuleName | (string & {});
