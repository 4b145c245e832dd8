import type { Kind } from "./read/references.ts";
import type { Rule, RuleName } from "./rules.ts";

/** An audit's item. There is one for each rule and URL. */
export interface Finding {
  rule: RuleName;
  severity: "error" | "warning";
  url: string;
  detail: string;
  /** Up to 20 of the pages that refer to the URL, in alphabetical order. */
  from: string[];
  /** How many pages refer to it. */
  count: number;
}

/** A finding, with what a report shows besides. */
export interface DetailedFinding extends Finding {
  /** The link text or `alt` on each page of `from`. */
  texts: string[];
  /** Whether the baseline has it. */
  known: boolean;
}

/** One of the site's own URLs. The facts of markup are `null` for a file, a redirect or a failure. */
export interface PageRow {
  url: string;
  /** Its own answer, before any redirect; `null` if there was none. */
  status: number | null;
  type: string | null;
  /** Where its redirects end. */
  redirect: string | null;
  title: string | null;
  description: string | null;
  heading: string | null;
  language: string | null;
  canonical: string | null;
  noindex: boolean;
  indexable: boolean;
  inSitemap: boolean;
  /** How many other pages refer to it. For an HTML page only links and frames count. */
  inlinks: number;
  /** The fewest links from a start page, or `null` if none lead here. */
  clicks: number | null;
}

/** A reference from a page or a stylesheet. */
export interface LinkRow {
  from: string;
  /** Without its fragment. */
  url: string;
  text: string;
  kind: Kind;
  /** The answer at the end of any redirects; `null` if there was none, or if it was not checked. */
  status: number | null;
}

/** What an audit found. Its lists are made as they are read, which must be within `onResult`. */
export interface AuditResult {
  /** Whether there is no new finding as severe as `failOn`. */
  passed: boolean;
  /** Whether the findings were compared with a baseline. */
  hasBaseline: boolean;
  /** Every rule of this audit, by name. */
  rules: Readonly<Record<string, Rule>>;
  /** What was not checked, in sentences. */
  notes: string[];
  /** By rule, the most urgent first, and then by URL. */
  findings: () => Iterable<DetailedFinding>;
  pages: () => Iterable<PageRow>;
  links: () => AsyncIterable<LinkRow>;
}
