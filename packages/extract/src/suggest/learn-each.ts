import { eachSelectors } from "./each.ts";
import { type Change, countPairs, type Fit, pairingOf } from "./fit.ts";
import { kindOf, spread } from "./learn-field.ts";
import { type Memory, type Remembered, splitConversions } from "./memory.ts";
import { cheapest, isEmpty } from "./read.ts";
import type { Spot } from "./spots.ts";

/** Where a remembered value is on its page today. */
function spotsOf(memory: Memory, field: Remembered, page: number, item: number): Spot[] {
  const value = [field.values[page]?.[item]].flat()[0] ?? null;
  if (isEmpty(value)) return [];
  const kind = kindOf(splitConversions(field.selector).ending, value);
  return memory.studyOf(page).spots.of(typeof value === "number" ? value : String(value), kind);
}

/** Selectors for the lists whose records hold the remembered items, each in a record of its own. */
export function eachCandidates(memory: Memory): string[] {
  const pages = spread([...memory.samples.keys()], 3);
  const found = pages.flatMap((page) => {
    const study = memory.studyOf(page);
    const items = spread([...(memory.samples[page]?.items.keys() ?? [])], 12);
    const probes = memory.fields.map((field) => items.map((item) => spotsOf(memory, field, page, item).slice(0, 20)));
    const ranked = study.lists.map((list) => {
      const recordsOf = (spots: Spot[]) => spots.map((spot) => study.recordAt(list, spot)).find(Boolean) ?? [];
      return { list, held: probes.reduce((sum, field) => sum + new Set(field.flatMap(recordsOf)).size, 0) };
    });
    const others = pages.filter((other) => other !== page).map((other) => memory.studyOf(other).source);
    const best = ranked.filter(({ held }) => held > 0).sort((a, b) => b.held - a.held);
    return best.slice(0, 2).flatMap(({ list }, rank) =>
      eachSelectors(study.page, list, study.recordsOf(list), others)
        .slice(0, 2)
        .map(({ selector, cost }) => ({ selector, cost: cost + 20 * rank })),
    );
  });
  return cheapest(found)
    .slice(0, 4)
    .map(({ selector }) => selector);
}

/** How many of the remembered items are rows again, out of those that are still on their pages. */
export function eachFit(memory: Memory, changes: Change[]): Fit | undefined {
  const key = pairingOf(changes);
  const field = memory.fields.find(({ before }) => before === key?.before);
  if (!key || !field) return undefined;
  const fit = { matched: countPairs(key.pairing), total: countPairs(key.pairing) };
  for (const [page, values] of key.before.entries()) {
    const given = new Set(key.now[page]);
    for (const [item, value] of values.entries()) {
      if (key.pairing[page]?.has(item)) continue;
      // A value that several rows have pairs none of them, but they are there.
      if (value && given.has(value)) fit.matched++;
      if (value && (given.has(value) || spotsOf(memory, field, page, item).length > 0)) fit.total++;
    }
  }
  return fit;
}
