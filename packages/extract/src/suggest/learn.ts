import { compileFields, type FieldsOptions } from "@crawl/html";
import { type Change, countFilled, fitOf, outcomesOf, type Pairing, pairingOf } from "./fit.ts";
import { eachCandidates, eachFit } from "./learn-each.ts";
import { type LearnedSelector, learnField } from "./learn-field.ts";
import { Memory, type Remembered, type Sample } from "./memory.ts";
import type { Selectors } from "./offer.ts";
import { countRows } from "./read.ts";

/** The job that gave the remembered items. */
export interface LearnOptions extends Selectors, Pick<FieldsOptions, "conversions"> {}

/** Replacements for the selectors that have stopped working. Those that still work are not named. */
export interface LearnedSelectors {
  each?: LearnedSelector;
  /** By the field's name, without `[]`. It is `undefined` for a field that nothing fits. */
  fields: Record<string, LearnedSelector | undefined>;
}

type Current = Change & { selector: string };

/** Learns the fields that do not work in the rows of `each`, and gives what all the fields then read. */
function learnFields(
  memory: Memory,
  each: string | undefined,
  rowsAreNew: boolean,
): { fields: LearnedSelectors["fields"]; changes: Change[] } {
  const currentOf = ({ before, all }: Remembered, selector: string): Current => ({
    selector,
    before,
    now: memory.read(selector, { each, all }),
  });
  const working = new Map(memory.fields.map((field) => [field, currentOf(field, field.selector)]));
  const pairingBy = (others: Change[]): Pairing | undefined =>
    each === undefined ? memory.samples.map(() => new Map([[0, 0]])) : pairingOf(others)?.pairing;
  const othersOf = (field: Remembered) =>
    [...working].filter(([other]) => other !== field).map(([, current]) => current);

  // In the same rows, a field that gives other values may well be right. In new rows, it is as suspect as an empty one.
  const broken = memory.fields.filter((field) => {
    const current = working.get(field) as Current;
    const pairing = pairingBy(othersOf(field));
    const outcomes = outcomesOf(current, pairing).filter(({ before }) => before);
    if (rowsAreNew) return fitOf(outcomes).matched < outcomes.length / 2;
    return pairing
      ? outcomes.filter(({ now }) => now).length < outcomes.length / 2
      : countFilled(current.now) < countFilled(current.before) / 2;
  });
  const wentEmpty = (field: Remembered) =>
    !rowsAreNew || countFilled(currentOf(field, field.selector).now) < countFilled(field.before) / 2;
  for (const field of broken) working.delete(field);

  const fields = new Map<string, LearnedSelector | undefined>();
  // With several broken fields, those that are learned first then help to tell the rows apart.
  for (const field of broken.length > 1 ? [...broken, ...broken] : broken) {
    const others = othersOf(field);
    const learned = learnField(memory, field, { each, pairing: pairingBy(others), others });
    if (learned) working.set(field, currentOf(field, learned.selector));
    else working.delete(field);
    if (learned ? learned.selector !== field.selector : wentEmpty(field)) fields.set(field.name, learned);
    else fields.delete(field.name);
  }
  return { fields: Object.fromEntries(fields), changes: [...working.values()] };
}

/**
 * After a redesign, learns selectors that give the values that a job remembers. A field or an `each` is learned if it
 * now gives under half of the values or rows that it gave. The result is `undefined` if the rows cannot be found again.
 *
 * ```ts
 * learnSelectors([{ source, items }], { each: ".tile", fields: { name: "h3", price: ".amount::number" } });
 * // { fields: { price: { selector: ".cost::number", matched: 29, total: 30 } } }
 * ```
 */
export function learnSelectors(samples: readonly Sample[], options: LearnOptions): LearnedSelectors | undefined {
  const { each, conversions } = options;
  // With no fields, a row's item has its text.
  const fields = each !== undefined && Object.keys(options.fields).length === 0 ? { text: "." } : options.fields;
  // A mistake in the job's own selectors throws here, and is not taken for a redesign.
  compileFields(Object.fromEntries(Object.entries(fields).map(([key, selector]) => [key, { selector }])), {
    each,
    conversions,
  });
  const memory = new Memory(
    samples.filter(({ items }) => items.length > 0),
    fields,
    conversions,
  );
  const rowsOf = (selector: string) => memory.samples.reduce((sum, { source }) => sum + countRows(source, selector), 0);
  const remembered = memory.samples.reduce((sum, { items }) => sum + items.length, 0);
  if (each === undefined || rowsOf(each) >= remembered / 2) return { fields: learnFields(memory, each, false).fields };

  const attempts = eachCandidates(memory).flatMap((selector) => {
    const learned = rowsOf(selector) > rowsOf(each) ? learnFields(memory, selector, true) : undefined;
    const fit = learned && eachFit(memory, learned.changes);
    const rank = learned?.changes.reduce((sum, change) => sum + fitOf(outcomesOf(change, undefined)).matched, 0) ?? 0;
    return learned && fit ? [{ each: { selector, ...fit }, fields: learned.fields, rank }] : [];
  });
  const [best] = attempts.sort((a, b) => b.rank - a.rank);
  if (best) return { each: best.each, fields: best.fields };
  return rowsOf(each) > 0 ? { fields: learnFields(memory, each, false).fields } : undefined;
}
