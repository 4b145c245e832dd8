import type { Match } from "@crawl/core";
import { optionError } from "./errors.ts";
import type { AuditResult } from "./result.ts";
import type { AnyRuleName, RuleName } from "./rules.ts";

/** An address that the site had before. A row of an earlier audit's `pages()` is one. */
export interface EarlierPage {
  url: string;
  /** Default: 200. One that did not answer then is left out. */
  status?: number | null;
  /** Its media type. Images, scripts, styles and fonts are left out. */
  type?: string | null;
  /** Where it redirected to. */
  redirect?: string | null;
  title?: string | null;
  /** Default: true. */
  indexable?: boolean;
}

/** What `audit` takes. */
export interface AuditOptions<Name extends string = RuleName> {
  /** Whether references to other hosts are checked. Default: true. */
  external?: boolean;
  /** Only URLs that start with this are the site's own. Default: those on the start URLs' hosts and `www.` twins. */
  root?: string;
  /** More domains that are the site's own, with their subdomains. Give them to `scope` too. Default: none. */
  allowDomains?: readonly string[];
  /** Only these pages are crawled, start URLs aside. Links to others are checked. Default: all. */
  allow?: Match;
  /** URLs that are neither crawled nor checked, start URLs aside. Default: none. */
  deny?: Match;
  /** Findings to leave out: all of a rule's, or those whose URL matches. Default: none. */
  ignore?: readonly { rule: AnyRuleName; url?: RegExp }[];
  /** An earlier run's findings. They are still given, but do not fail the audit. Default: none. */
  baseline?: Iterable<{ rule: string; url: string }>;
  /** The site's addresses before a move or a redesign. Each is tried at the same path on this site. Default: none. */
  before?: Iterable<string | EarlierPage>;
  /** How long other hosts' good answers are remembered in the state folder. Default: they are not. */
  maxAgeMs?: number;
  /** The least severity that fails the audit. Default: `"error"`. */
  failOn?: "error" | "warning" | "never";
  /** Awaited when the crawl completes or meets a limit, after the findings were exported. */
  onResult?: (result: AuditResult<Name>) => unknown;
}

export function checkOptions({ failOn = "error", root, maxAgeMs = 0 }: AuditOptions<never>): void {
  if (!(maxAgeMs >= 0)) throw optionError(`maxAgeMs must be 0 or more, not ${maxAgeMs}.`);
  if (!["error", "warning", "never"].includes(failOn))
    throw optionError(`failOn must be "error", "warning" or "never", not "${failOn}".`);
  if (root !== undefined && !URL.canParse(root)) throw optionError(`root must be an absolute URL, not "${root}".`);
}
