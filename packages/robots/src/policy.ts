import { readCrawlDelay, readRequestRate } from "./delay.ts";
import { compilePattern, matches, type Pattern, pathOf } from "./pattern.ts";
import type { FileRecord } from "./records.ts";

/** Whether a URL may be fetched, and why. */
export interface Verdict {
  allowed: boolean;
  /** The number of the deciding line, counted from 1. Absent if no rule matches. */
  line?: number;
  /** That line as the site wrote it, trimmed. It may hold control characters. */
  text?: string;
}

interface Rule {
  pattern: Pattern;
  verdict: Verdict;
}

/** What one file asks of one crawler. */
export interface Policy {
  /** In order of precedence. */
  rules: Rule[];
  delaySeconds?: number;
}

/** The name in a User-agent value or product token: `sitebot` for `SiteBot/2.1`. Empty if there is none. */
function agentName(value: string): string {
  return /^(?:[\w-]+|\*(?!\S))/.exec(value.trim())?.[0].toLowerCase() ?? "";
}

/** The name in a crawler's product token. Throws if there is none. */
export function ownName(productToken: string): string {
  const name = typeof productToken === "string" && agentName(productToken);
  if (name) return name;
  throw new TypeError(`The product token ${JSON.stringify(productToken)} is no crawler's name. Use one like "mybot".`);
}

/** Merges the groups that name the crawler or, if none does, those for `*` (RFC 9309 section 2.2.1). */
export function policyFor(records: readonly FileRecord[], name: string): Policy {
  const isNamed = records.some(({ field, value }) => field === "agent" && agentName(value) === name);
  const wanted = isNamed ? name : "*";
  const policy: Policy = { rules: [] };
  // Only a rule ends a group's list of agents (section 2.2.4), yet a delay is meant for the agents just above it.
  let ownsRules = false;
  let ownsDelay = false;
  let afterRule = false;
  let afterDelay = false;

  for (const { field, value, line, text } of records) {
    if (field === "agent") {
      const isWanted = agentName(value) === wanted;
      ownsRules = isWanted || (ownsRules && !afterRule);
      ownsDelay = isWanted || (ownsDelay && !afterRule && !afterDelay);
      afterRule = afterDelay = false;
    } else if (field === "allow" || field === "disallow") {
      afterRule = true;
      if (!ownsRules || !value) continue;
      policy.rules.push({ pattern: compilePattern(value), verdict: { allowed: field === "allow", line, text } });
    } else if (field === "delay" || field === "rate") {
      afterDelay = true;
      const seconds = field === "delay" ? readCrawlDelay(value) : readRequestRate(value);
      if (ownsDelay && seconds !== undefined) policy.delaySeconds = Math.max(seconds, policy.delaySeconds ?? 0);
    }
  }

  policy.rules.sort((a, b) => b.pattern.length - a.pattern.length || +b.verdict.allowed - +a.verdict.allowed);
  return policy;
}

/** The longest matching rule decides, and Allow wins a tie. /robots.txt itself is always allowed (section 2.2.2). */
export function decide({ rules }: Policy, url: URL): Verdict {
  const path = pathOf(url);
  const rule = path.text === "/robots.txt" ? undefined : rules.find(({ pattern }) => matches(pattern, path));
  return rule ? { ...rule.verdict } : { allowed: true };
}
