import type { AuditOptions } from "../options.ts";
import type { DetailedFinding } from "../result.ts";
import { RULES, type RuleName } from "../rules.ts";
import type { Graph } from "./graph.ts";
import { Referrers } from "./referrers.ts";

/** Gathers findings, one for each rule and URL. */
export class Findings {
  readonly #byRule = new Map<string, Map<string, { detail: string; referrers: Referrers }>>();

  /** Gives the finding's referrers, for the caller to add to. The first detail stands. */
  add(rule: RuleName, url: string, detail: string, referrers?: Referrers): Referrers {
    const found = this.#byRule.get(rule) ?? new Map();
    const entry = found.get(url) ?? { detail, referrers: referrers ?? new Referrers() };
    this.#byRule.set(rule, found.set(url, entry));
    return entry.referrers;
  }

  /** Gives how many it removed. */
  remove(ignore: AuditOptions["ignore"] = []): number {
    let removed = 0;
    for (const { rule, url: pattern } of ignore) {
      const found = this.#byRule.get(rule) ?? new Map();
      // `search` keeps no state between calls, as `test` does with the g flag.
      for (const url of found.keys()) if ((!pattern || url.search(pattern) >= 0) && found.delete(url)) removed++;
    }
    return removed;
  }

  *list({ urls }: Graph, baseline: ReadonlySet<string>): Generator<DetailedFinding> {
    for (const rule of Object.keys(RULES) as RuleName[]) {
      const found = [...(this.#byRule.get(rule) ?? [])].sort(([a], [b]) => (a < b ? -1 : 1));
      for (const [url, { detail, referrers }] of found) {
        const { sources, texts, count } = referrers;
        yield {
          rule,
          severity: RULES[rule].severity,
          url,
          detail,
          from: sources.map((source) => urls.at(source)),
          count,
          texts: sources.map((_, index) => texts[index] ?? ""),
          known: baseline.size > 0 && baseline.has(`${rule} ${url}`),
        };
      }
    }
  }
}
