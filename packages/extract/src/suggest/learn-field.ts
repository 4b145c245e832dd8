import type { FieldValue } from "@crawl/html";
import { groupBy } from "../rows/groups.ts";
import type { Run } from "../rows/runs.ts";
import { candidatesAt, type Scope } from "./candidates.ts";
import { withEnding } from "./examples.ts";
import { beats, type Change, countFilled, type Fit, fitOf, type Outcome, outcomesOf, type Pairing } from "./fit.ts";
import { type Memory, type Remembered, splitConversions } from "./memory.ts";
import { type Candidate, cheapest, isEmpty } from "./read.ts";
import type { Kind, Spot } from "./spots.ts";
import { sharesWord } from "./steps.ts";
import type { Study } from "./study.ts";

/** A selector that was learned, and on how many of the remembered items it gives the remembered value. */
export interface LearnedSelector extends Fit {
  selector: string;
}

/** What else is known when a field is learned. */
export interface Evidence {
  each: string | undefined;
  pairing: Pairing | undefined;
  /** The job's other fields, with the selectors that read them today. */
  others: (Change & { selector: string })[];
}

const PROBED_PAGES = 5;
const MAX_SCREENED = 200;
const FINALISTS = 12;

export function kindOf(ending: string, value: FieldValue): Kind {
  if (typeof value === "number") return "number";
  return /::date/.test(ending)
    ? "date"
    : /::(?:url|file)/.test(ending)
      ? "url"
      : /::(?:html|markdown)/.test(ending)
        ? "markup"
        : "text";
}

/** Some values from all over a list, since any one may have changed or gone. */
export function spread<T>(values: T[], count: number): T[] {
  return values.filter((_, at) => at % Math.ceil(values.length / count) === 0);
}

/** The rows that a spot may be in: the page's own records, or any element close around it. */
function scopesAt(study: Study, spot: Spot): Run[] {
  const scopes = study.lists.slice(0, 5).flatMap((list) => study.recordAt(list, spot) ?? []);
  for (let head = spot.box, steps = 0; head.parent && steps < 5; head = head.parent, steps++)
    scopes.push({ head, tail: [] });
  return scopes;
}

/** Selectors for the places where the remembered values are today. Those that several values lead to come first. */
function candidatesFor(memory: Memory, field: Remembered, pages: number[], each: string | undefined): Candidate[] {
  const { base, ending } = splitConversions(field.selector);
  const hint = `${field.name} ${base}`;
  const seesPage = /^[\s(]*\/|^(?:jsonld|microdata|meta):/.test(base);
  const found = pages.flatMap((page) => {
    const study = memory.studyOf(page);
    const values = new Set(
      (field.values[page] ?? []).map((value) => [value].flat()[0] ?? null).filter((value) => !isEmpty(value)),
    );
    return spread([...values], Math.ceil(10 / pages.length)).flatMap((value) => {
      const [probe, kind] = [typeof value === "number" ? value : String(value), kindOf(ending, value)];
      const exact = study.spots.of(probe, kind);
      // A conversion may have taken the value out of a longer text.
      const spots = (
        ending === "::currency"
          ? study.spots.ofMoney()
          : exact.length > 0 || !ending
            ? exact
            : study.spots.of(probe, kind, true)
      ).slice(0, 10);
      const scopes = (spot: Spot): Scope[] =>
        each === undefined ? ["page"] : [...scopesAt(study, spot), ...(seesPage ? ["page from a row" as const] : [])];
      const visible = spots.flatMap((spot) => scopes(spot).flatMap((scope) => candidatesAt(spot, scope, hint)));
      return cheapest([...visible, ...(each === undefined || seesPage ? study.pathsTo(probe, kind, hint) : [])]);
    });
  });
  const voted = [...groupBy(found, ({ selector }) => selector).values()].map((same) => ({
    ...(cheapest(same)[0] as Candidate),
    votes: same.length,
  }));
  return voted
    .sort((a, b) => a.cost - 6 * Math.log(a.votes) - (b.cost - 6 * Math.log(b.votes)))
    .slice(0, MAX_SCREENED)
    .flatMap(({ selector, cost }) => {
      // A text node keeps its white space, which the remembered values have too.
      const asText =
        base.endsWith("::text") && !/^\.?\/|^\(|::|^\w+:[A-Za-z]+\.|^\.$/.test(selector)
          ? [{ selector: `${selector}::text${ending}`, cost: cost - 0.01 }]
          : [];
      return [{ selector: withEnding(selector, ending), cost }, ...asText];
    });
}

/** Whether the one value that a field had is in words, and written no more often on a page than its items had it. */
function hasOnePlace(memory: Memory, field: Remembered, [first]: Outcome[]): boolean {
  const values = first ? (field.values[first.page] ?? []).filter((value) => !isEmpty(value)) : [];
  const [value] = values;
  if (!first || typeof value !== "string" || !/\p{L}{3}/u.test(value)) return false;
  const spots = memory.studyOf(first.page).spots.of(value, "text");
  return spots.filter(({ box, attribute }) => !attribute && box.ownSize > 0).length === values.length;
}

/** Whether a selector only seems to fit, by giving one value everywhere or by giving what another field gives. */
function isImpostor(
  memory: Memory,
  field: Remembered,
  selector: string,
  outcomes: Outcome[],
  evidence: Evidence,
): boolean {
  const [commonest] =
    [...groupBy(outcomes, ({ before }) => before)].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
  const beatsConstant = beats(outcomes, () => commonest);
  // If every item had the same value, the selector needs a like name, or the value no other place on the page.
  // A badge that only some items have is told by which ones those are.
  const isBadge = evidence.pairing !== undefined && countFilled(field.before) < field.before.flat().length * 0.75;
  const isNamedAlike = sharesWord(
    `${field.name} ${splitConversions(field.selector).base}`,
    splitConversions(selector).base,
  );
  const isSure =
    beatsConstant ?? (outcomes.length === 1 || isNamedAlike || isBadge || hasOnePlace(memory, field, outcomes));
  if (!isSure) return true;
  const markupOf = (of: string) =>
    JSON.stringify(memory.read(withEnding(splitConversions(of).base || ".", "::html"), { each: evidence.each }));
  return evidence.others.some((other) => {
    const beatsOther = beats(outcomes, ({ page, item }) => other.before[page]?.[item]);
    return beatsOther === undefined ? markupOf(selector) === markupOf(other.selector) : !beatsOther;
  });
}

/** The selector that best gives a field's remembered values, with the field's own conversions. */
export function learnField(memory: Memory, field: Remembered, evidence: Evidence): LearnedSelector | undefined {
  const reading = { each: evidence.each, all: field.all };
  const pages = spread(
    [...field.before.keys()].filter((page) => field.before[page]?.some(Boolean)),
    PROBED_PAGES,
  );
  const outcomesOn = (selector: string, only?: number[]) =>
    outcomesOf({ before: field.before, now: memory.read(selector, reading, only) }, evidence.pairing);
  function ranked(candidates: Candidate[], only?: number[]) {
    const tried = candidates.map((candidate) => {
      const fit = fitOf(outcomesOn(candidate.selector, only));
      return { ...candidate, ...fit, rank: fit.matched / (fit.total || 1) - candidate.cost / 200 };
    });
    return tried.filter(({ matched }) => matched > 0).sort((a, b) => b.rank - a.rank);
  }
  const screened = ranked(candidatesFor(memory, field, pages, evidence.each), pages);
  const isSound = ({ selector }: Candidate) => !isImpostor(memory, field, selector, outcomesOn(selector), evidence);
  const finalists: Candidate[] = [];
  for (const candidate of screened.slice(0, FINALISTS * 5))
    if (finalists.length < FINALISTS && isSound(candidate)) finalists.push(candidate);
  const [best] = ranked(finalists);
  // A few values turn up in any column of numbers by chance.
  return best && best.matched >= best.total / 4
    ? { selector: best.selector, matched: best.matched, total: best.total }
    : undefined;
}
