import type { LinkRow, PageRow, Redirect } from "./rows.ts";
import type { AuditRule } from "./rule.ts";
import type { RuleName } from "./rules.ts";

/** An audit's item. There is one for each rule and URL. If plugins add rules, give `string` as the `Name`. */
export interface Finding<Name extends string = RuleName> {
  rule: Name;
  severity: "error" | "warning";
  url: string;
  detail: string;
  /** Up to 20 of the pages that refer to the URL, in alphabetical order. */
  from: string[];
  /** How many pages refer to it. */
  count: number;
  /** With a baseline: whether it lacks this finding. */
  new?: boolean;
}

/** A finding, with what a report shows besides. */
export interface DetailedFinding<Name extends string = RuleName> extends Finding<Name> {
  /** The link text or `alt` on each page of `from`. */
  texts: string[];
  /** Whether the baseline has it. */
  known: boolean;
}

/** One page's references to the URLs of findings. */
export interface Referrals {
  from: string;
  to: { rule: string; url: string; text: string }[];
}

/** What an audit found. Its lists are made as they are read, which must be within `onResult`. */
export interface AuditResult<Name extends string = RuleName> {
  /** Whether there is no new finding as severe as `failOn`. */
  passed: boolean;
  /** The limit that cut the crawl short, such as `"max-pages"`, if one did. `passed` then speaks of a part of the site. */
  limit: string | undefined;
  /** Whether the findings were compared with a baseline. */
  hasBaseline: boolean;
  /** Every rule of this audit, by name. */
  rules: Readonly<Record<string, AuditRule>>;
  /** What was not checked, in sentences. */
  notes: string[];
  /** By rule, the most urgent first, and then by URL. */
  findings: () => Iterable<DetailedFinding<Name>>;
  pages: () => Iterable<PageRow>;
  /** The rows of `pages` that were read as HTML. */
  htmlPages: () => Iterable<PageRow>;
  links: () => AsyncIterable<LinkRow>;
  /** Every page that refers to a finding's URL, in alphabetical order. A finding's `from` has only the first 20. */
  referrals: () => AsyncIterable<Referrals>;
  /** For each `page-lost` finding whose new page could be told, the redirect that would mend it. */
  redirects: () => Iterable<Redirect>;
}
