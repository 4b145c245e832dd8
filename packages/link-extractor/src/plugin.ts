import type { PatternSize } from "./guards/pattern-counts.ts";
import type { PageLinks } from "./rules/page-links.ts";

export { type CanonicalOptions, canonical } from "./canonical/canonical.ts";
export { type GuardOptions, guards } from "./guards/guards.ts";
export { type LinkRule, type LinkRulesOptions, linkRules } from "./rules/link-rules.ts";
export { type PageLinks, type PageLinksOptions, pageLinks } from "./rules/page-links.ts";

declare module "@crawl/core" {
  interface Page {
    /** Set it to what `pageLinks` gave elsewhere, such as on another thread, and link rules will not parse the page. */
    foundLinks?: PageLinks;
    /** The absolute URL that the page names as canonical. The `canonical` plugin sets it, after the handler. */
    canonical?: string;
  }
  interface RequestMeta {
    /** The page is fetched once more for its items, since the page that it names as canonical gave none. */
    canonicalFailed?: boolean;
    /** How many pages in a row named the next as canonical, to lead here. */
    canonicalHops?: number;
  }
  interface SkipMeaning {
    /** Fetching the link would do something, such as sign out or edit, so no page is missed by leaving it. */
    acts?: boolean;
  }
  interface Events<Item> {
    /** At the end of a run: the largest groups of linked URLs that differ only in numbers or query values. */
    patterns: { largest: PatternSize[] };
  }
}
