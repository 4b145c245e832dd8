/** A field's values as `keyOf` gives them, for each row of each page. */
export type Column = string[][];

/** A field as it was remembered, and as it is read today. */
export interface Change {
  before: Column;
  now: Column;
}

/** For each page, which of today's rows each remembered item is. */
export type Pairing = Map<number, number>[];

/** How many remembered items a selector gives the same value for, out of those that it could. */
export interface Fit {
  matched: number;
  total: number;
}

export const countFilled = (column: Column): number => column.flat().filter(Boolean).length;

/** The values that two lists share, each as often as both have it. */
export function overlapOf(known: string[], given: string[]): string[] {
  const left = new Map<string, number>();
  for (const value of given) left.set(value, (left.get(value) ?? 0) + 1);
  return known.filter((value) => (left.get(value) ?? 0) > 0 && left.set(value, (left.get(value) as number) - 1));
}

/** The place of each value that is there just once. */
function placesOf(values: string[]): Map<string, number> {
  const places = new Map<string, number>();
  for (const [place, value] of values.entries()) places.set(value, places.has(value) || !value ? -1 : place);
  return places;
}

function pairBy({ before, now }: Change): Pairing {
  return before.map((items, page) => {
    const rows = placesOf(now[page] ?? []);
    const pairs = [...placesOf(items)].map(([value, item]) => [item, rows.get(value) ?? -1] as const);
    return new Map(pairs.filter(([item, row]) => item >= 0 && row >= 0));
  });
}

export const countPairs = (pairing: Pairing): number => pairing.reduce((sum, { size }) => sum + size, 0);

/**
 * Finds the remembered items among today's rows, by the field that tells them apart best. It gives nothing if that finds
 * under a quarter of them, which would be too few to judge by.
 */
export function pairingOf(changes: Change[]): (Change & { pairing: Pairing }) | undefined {
  const ranked = changes.map((change) => {
    const values = change.before.flat();
    const pairing = pairBy(change);
    // A short value, such as a price or a rank, soon passes to another row.
    const isShort = values.join("").length < values.length * 6;
    return {
      ...change,
      pairing,
      rank: countPairs(pairing) < values.length / 4 ? 0 : countPairs(pairing) * (isShort ? 0.3 : 1),
    };
  });
  return ranked.filter(({ rank }) => rank > 0).sort((a, b) => b.rank - a.rank)[0];
}

/** A remembered value, with what a selector gives for its item today. */
export interface Outcome {
  page: number;
  item: number;
  before: string;
  now: string;
}

/** Compares item by item. With no pairing, a value counts as given if any row of its page has it. */
export function outcomesOf({ before, now }: Change, pairing: Pairing | undefined): Outcome[] {
  const outcomes = before.flatMap((items, page) => {
    const rows = now[page] ?? [];
    if (pairing)
      return [...(pairing[page] ?? [])].map(([item, row]) => ({
        page,
        item,
        before: items[item] ?? "",
        now: rows[row] ?? "",
      }));
    const shared = overlapOf(items, rows);
    let next = 0;
    return items.map((value, item) => ({
      page,
      item,
      before: value,
      now: shared[next] === value ? (shared[next++] as string) : "",
    }));
  });
  // Items that had no value and have none say nothing: a selector that matches nowhere would fit them.
  return outcomes.filter((outcome) => outcome.before || outcome.now);
}

export const fitOf = (outcomes: Outcome[]): Fit => ({
  matched: outcomes.filter(({ before, now }) => before === now).length,
  total: outcomes.length,
});

/** Whether a selector gets most of the items right on which a rival, such as a constant, would be wrong. */
export function beats(outcomes: Outcome[], rivalOf: (outcome: Outcome) => string | undefined): boolean | undefined {
  const telling = outcomes.filter((outcome) => outcome.before !== rivalOf(outcome));
  if (telling.length === 0) return undefined;
  const { matched } = fitOf(telling);
  return matched > 0 && matched >= telling.filter((outcome) => outcome.now === rivalOf(outcome)).length;
}
