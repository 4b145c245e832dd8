import type { FieldValue, Source } from "@crawl/html";
import { candidatesAt, type Scope } from "./candidates.ts";
import { endingOf, isMeant, type Meaning, type Wanted, withEnding } from "./examples.ts";
import { type Candidate, cheapest, isEmpty, keyOf, readColumn, readColumns } from "./read.ts";
import type { Spot } from "./spots.ts";
import { inBrowserTree } from "./steps.ts";
import type { Study } from "./study.ts";

/** What a field is chosen by. */
export interface Choice {
  study: Study;
  scope: Scope;
  each?: string;
  /** Further pages, on which it should give something too. */
  others: Source[];
  /** The share of a known column that these values are, if the whole column is known. */
  agreement?: (values: FieldValue[]) => number;
}

const MAX_SPOTS = 12;
const MAX_TRIED = 150;
const BATCH = 10;

const shareOf = <T>(values: T[], test: (value: T) => boolean): number =>
  values.filter(test).length / (values.length || 1);

/** What a selector's values cost beyond its kind; or `undefined` if the example is not among them. */
function penaltyOf(values: FieldValue[], wanted: Wanted, meaning: Meaning, { agreement }: Choice): number | undefined {
  const hasMore = (value: FieldValue) =>
    wanted.more.every((more) =>
      [value].flat().some((member) => String(member) === more || isMeant(member, { kind: "text", value: more })),
    );
  const found = values.find((value) => isMeant(value, meaning) && hasMore(value));
  if (found === undefined) return undefined;
  let penalty = agreement ? 12 * (1 - agreement(values)) : 3 * shareOf(values, isEmpty);
  if (meaning.isPartial) penalty += Math.log2(String(found).length / String(meaning.value).length);
  return penalty + (wanted.all && [found].flat().length < 2 ? 2 : 0);
}

/** What it costs by its other matches, and by how it does on the further pages. These take more reading. */
function riskOf(selector: string, values: FieldValue[], { all }: Wanted, { study, each, others }: Choice): number {
  const reading = { each, all };
  let penalty = 0;
  if (!all) {
    // A selector with several different matches gives the right one only by their order.
    const isAmbiguous = (matches: FieldValue) => new Set([matches].flat().map(keyOf).filter(Boolean)).size > 1;
    const ambiguous = shareOf(readColumn(study.source, selector, { each, all: true }), isAmbiguous);
    penalty += ambiguous > 0 ? 1.2 + 1.5 * ambiguous : 0;
  }
  for (const source of others) {
    const other = readColumn(source, selector, reading);
    const missing = other.length === 0 ? 1 : shareOf(other, isEmpty);
    // The same value on every page may well be the site's, and not the page's.
    penalty += ((each ? 5 : 8) * missing + Number(keyOf(other) === keyOf(values))) / others.length;
  }
  return penalty;
}

/** The best selector that gives an example from one of its spots, or from structured data. */
export function chooseField(wanted: Wanted, meaning: Meaning, spots: Spot[], choice: Choice): Candidate | undefined {
  const { study, scope } = choice;
  const visible = spots.slice(0, MAX_SPOTS).flatMap((spot) => candidatesAt(spot, scope, wanted.name));
  const mayNeedBrowser = scope === "page" && study.page.parser === "browser";
  const inBrowser = (mayNeedBrowser ? visible : [])
    .filter(({ selector }) => !/^[/(]|::/.test(selector))
    .map(({ selector, cost }) => ({ selector: inBrowserTree(selector), cost: cost + 1 }));
  const candidates = [
    ...visible,
    ...inBrowser,
    ...(typeof scope === "string" && !meaning.isPartial ? study.pathsTo(meaning.value, meaning.kind, wanted.name) : []),
  ];
  let best: Candidate | undefined;
  const sorted = cheapest(candidates);
  // Positions cost most, but are the likeliest to work when nothing else has.
  for (let at = 0; at < sorted.length && !(best && at >= MAX_TRIED); at += BATCH) {
    const batch = sorted.slice(at, at + BATCH).filter(({ cost }) => cost < (best?.cost ?? Infinity));
    if (batch.length === 0) break;
    const selectors = batch.map(({ selector }) => withEnding(selector, endingOf(meaning.kind)));
    for (const [place, values] of readColumns(study.source, selectors, {
      each: choice.each,
      all: wanted.all,
    }).entries()) {
      const selector = selectors[place] as string;
      const least = (batch[place] as Candidate).cost + (penaltyOf(values, wanted, meaning, choice) ?? Infinity);
      const cost = least < (best?.cost ?? Infinity) ? least + riskOf(selector, values, wanted, choice) : Infinity;
      if (cost < (best?.cost ?? Infinity)) best = { selector, cost };
    }
  }
  return best;
}
