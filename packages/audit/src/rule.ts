import type { Page } from "@crawl/core";
import type { jsonLd, Selection } from "@crawl/html";
import type { LinkRow, PageRow } from "./rows.ts";

/** One of the site's HTML pages, as `checkPage` gets it. Nothing is parsed until it is asked for. */
export interface AuditPage extends Pick<Page, "url" | "status" | "headers" | "body">, Pick<Selection, "css" | "xpath"> {
  /** The body, in the charset that a browser would pick. */
  text: () => string;
  /** The objects in the page's JSON-LD scripts, or those of one `type`. */
  jsonLd: (options?: { type?: string }) => ReturnType<typeof jsonLd>;
}

/** One of the site's own URLs, as `checkSite` gets it. */
export interface SitePage extends PageRow {
  /** What was read from its HTML; `null` for a file, a redirect or a failure. */
  markup: {
    /** How many `<h1>` it has. */
    h1s: number;
    /** How many images have no `alt`, and the address of the first. */
    withoutAlt: { count: number; first: string } | null;
    /** A digest of the body's text and images; empty if it has neither. */
    digest: string;
  } | null;
}

/** The link graph, as `checkSite` gets it. */
export interface AuditSite {
  /** Whether every page was read. If not, a rule should conclude nothing from an absence. */
  isWhole: boolean;
  /** Whether a sitemap lists any page. */
  hasSitemap: boolean;
  /** In alphabetical order. */
  pages: () => Iterable<SitePage>;
  links: () => AsyncIterable<LinkRow>;
}

/** What `checkSite` found at one URL. */
export interface SiteProblem {
  url: string;
  detail: string;
}

type Detail = string | false | null | undefined;
type Problems = Iterable<SiteProblem> | AsyncIterable<SiteProblem> | undefined;

/**
 * A rule, as a plugin gives it in `provides.auditRules`.
 *
 * ```ts
 * const noLorem: AuditRule = {
 *   severity: "error",
 *   why: "Placeholder text was published.",
 *   how: "Write the real text.",
 *   checkPage: (page) => page.text().includes("Lorem ipsum") && "It has placeholder text",
 * };
 * ```
 */
export interface AuditRule {
  severity: "error" | "warning";
  /** Why it matters, in a sentence. */
  why: string;
  /** How to mend it, in a sentence. */
  how: string;
  /** Called for each HTML page as it is read. It gives the finding's detail, or nothing. */
  checkPage?: (page: AuditPage) => Detail | Promise<Detail>;
  /** Called once, when the crawl has ended. It gives the URLs that break the rule. */
  checkSite?: (site: AuditSite) => Problems | Promise<Problems>;
}

export type Rules = Readonly<Record<string, AuditRule>>;
