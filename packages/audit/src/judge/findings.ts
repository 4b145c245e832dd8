import type { AuditOptions } from "../options.ts";
import type { DetailedFinding } from "../result.ts";
import type { Rules } from "../rule.ts";
import type { AnyRuleName } from "../rules.ts";
import type { Graph } from "./graph.ts";
import { ReferrerTable } from "./referrers.ts";

interface Entry {
  detail: string;
  /** Where its referrers are. */
  table: ReferrerTable;
  place: number;
}

/** Gathers findings, one for each rule and URL. The first detail stands. */
export class Findings {
  readonly #byRule = new Map<string, Map<string, Entry>>();
  readonly #referrers = new ReferrerTable();
  #places = 0;

  /** Adds a finding whose referrers are in a table already, or that has none. */
  add(rule: AnyRuleName, url: string, detail: string, table = this.#referrers, place = -1): void {
    const found = this.#of(rule);
    if (!found.has(url)) found.set(url, { detail, table, place });
  }

  /** Adds one of the references that break a rule. Only these count as the finding's referrers. */
  addReference(rule: AnyRuleName, url: string, detail: string, source: number, text: string): void {
    const found = this.#of(rule);
    if (!found.has(url)) found.set(url, { detail, table: this.#referrers, place: this.#places++ });
    this.#referrers.add((found.get(url) as Entry).place, source, text);
  }

  has(rule: AnyRuleName, url: string): boolean {
    return this.#of(rule).has(url);
  }

  /** The findings whose referrers are in this table, by their place in it. */
  placedIn(table: ReferrerTable): Map<number, { rule: string; url: string }[]> {
    const placed = new Map<number, { rule: string; url: string }[]>();
    for (const [rule, found] of this.#byRule)
      for (const [url, entry] of found)
        if (entry.table === table && !placed.get(entry.place)?.push({ rule, url }))
          placed.set(entry.place, [{ rule, url }]);
    return placed;
  }

  /** Gives how many it removed. */
  remove(ignore: AuditOptions["ignore"] = []): number {
    let removed = 0;
    for (const { rule, url: pattern } of ignore) {
      const found = this.#of(rule);
      // `search` keeps no state between calls, as `test` does with the g flag.
      for (const url of found.keys()) if ((!pattern || url.search(pattern) >= 0) && found.delete(url)) removed++;
    }
    return removed;
  }

  *list({ urls }: Graph, rules: Rules, baseline?: ReadonlySet<string>): Generator<DetailedFinding<string>> {
    for (const [rule, { severity }] of Object.entries(rules)) {
      const found = this.#of(rule);
      for (const url of [...found.keys()].sort()) {
        const { detail, table, place } = found.get(url) as Entry;
        const { sources, texts, count } = table.get(place);
        const from = sources.map((source) => urls.at(source));
        const known = baseline?.has(`${rule} ${url}`) ?? false;
        yield { rule, severity, url, detail, from, count, texts, known };
      }
    }
  }

  #of(rule: AnyRuleName): Map<string, Entry> {
    if (!this.#byRule.has(rule)) this.#byRule.set(rule, new Map());
    return this.#byRule.get(rule) as Map<string, Entry>;
  }
}
