import type { Source } from "@crawl/html";
import { groupBy } from "../rows/groups.ts";
import type { List } from "../rows/lists.ts";
import type { Run } from "../rows/runs.ts";
import { type Choice, chooseField } from "./choose.ts";
import { eachSelectors } from "./each.ts";
import { type Example, type Meaning, type Wanted, wantedOf } from "./examples.ts";
import { byLabel } from "./labels.ts";
import { bestOffer, type Selectors } from "./offer.ts";
import { isEmpty, readColumn } from "./read.ts";
import type { Spot } from "./spots.ts";
import { COSTS } from "./steps.ts";
import { Study } from "./study.ts";

/** What selectors are suggested for. */
export interface SuggestOptions {
  /** Values that the first page shows, by the name of their field. Default: none, which gives the page's best offer. */
  examples?: Record<string, Example>;
}

/** An example that is on the page, with a selector for it if the page is one item. */
interface Found {
  wanted: Wanted;
  meaning: Meaning;
  spots: Spot[];
  selector: string;
}

function find(study: Study, wanted: Wanted, others: Source[]): Found {
  for (const meaning of wanted.meanings) {
    const spots = study.spots.of(meaning.value, meaning.kind, meaning.isPartial);
    const selector = chooseField(wanted, meaning, spots, { study, scope: "page", others })?.selector;
    if (selector) return { wanted, meaning, spots, selector };
  }
  const where = study.source.url ?? "the page";
  const message = `The example ${wanted.name}=${JSON.stringify(wanted.written)} is not on ${where}. Copy it as the page shows it. If a script writes it, render the page first`;
  throw Object.assign(new Error(message), { code: "CRAWL_EXAMPLE_NOT_FOUND" });
}

/** Whether an example is the page's own: its headline, or a value in structured data or under a label, given once. */
function isPagesOwn({ source }: Study, { wanted, spots, selector }: Found): boolean {
  const isOnly = (selector: string) => [readColumn(source, selector, { all: true })].flat(2).length === 1;
  if (/^(?:jsonld|microdata):/.test(selector) && isOnly(selector)) return true;
  return spots.slice(0, 12).some(({ box }) => {
    const labels = byLabel(box, "//", wanted.name).filter(({ cost }) => cost <= COSTS.label);
    return (box.tag === "h1" && isOnly("h1")) || labels.some(({ selector }) => isOnly(selector));
  });
}

/** The list that the examples are in, with the record that has each, if the page is to be read as rows. */
function listOf(study: Study, found: Found[]): { list: List; records: Map<Found, Run> } | undefined {
  const own = found.filter((example) => example.wanted.all || isPagesOwn(study, example));
  const ranked = study.lists.flatMap((list) => {
    const inRecords = found.flatMap((example) => {
      const records = new Set(example.spots.map((spot) => study.recordAt(list, spot)));
      return [...records].flatMap((record) => (record ? [{ example, record }] : []));
    });
    // The record with most examples comes last, and so is the one that is kept for them.
    const byRecord = [...groupBy(inRecords, ({ record }) => record).values()]
      .reverse()
      .sort((a, b) => a.length - b.length);
    const records = new Map(byRecord.flat().map(({ example, record }) => [example, record]));
    const together = byRecord.at(-1)?.filter(({ example }) => !own.includes(example) || example.wanted.all) ?? [];
    const needed = together.filter(({ example }) => !own.includes(example));
    const hasAll = together.length === found.length;
    // With examples from outside it too, the list must be what the page is about, and hold a value that is nowhere else.
    const isOnlyHere = ({ example }: { example: Found }) =>
      example.spots.every(
        (spot) => study.recordAt(list, spot) || spot.isLoose || (!spot.piece && spot.box.ownSize === 0),
      );
    // A product's price is often that of a related product too.
    const isEcho = !list.isMain && !needed.some(isOnlyHere);
    const fits =
      needed.length > 0 &&
      !isEcho &&
      (hasAll ? isRecordLike(list, found.length) : list.isMain && needed.some(isOnlyHere));
    return fits ? [{ list, records, rank: together.length }] : [];
  });
  return ranked.sort((a, b) => b.rank - a.rank)[0];
}

/** One example is also inside a paragraph among paragraphs, which are no records. */
function isRecordLike({ isMain, tables, records, score }: List, examples: number): boolean {
  const { tag, classes } = (records[0] as Run).head;
  if (isMain || tables || tag === "li" || tag === "tr" || tag === "article") return true;
  return (
    records.length > 2 - Number(examples > 1) &&
    (examples > 1 || classes.meaningful.length > 0 || score / records.length > 10)
  );
}

/** Narrows `each` if it matches rows, such as headings between the records, in which no field finds anything. */
function withoutEmptyRows(source: Source, { each, fields }: Required<Selectors>): string {
  const filledRows = (rows: string) => {
    const columns = Object.values(fields).map((selector) => readColumn(source, selector, { each: rows }));
    return (columns[0] ?? []).map((_, row) => columns.some((column) => !isEmpty(column[row])));
  };
  const filled = filledRows(each);
  const count = filled.filter(Boolean).length;
  if (count > filled.length * 0.7) return each;
  const css = Object.values(fields).filter(
    (selector) => /^[\w.[#:]/.test(selector) && !/^\.(?:\/|$)|^::/.test(selector),
  );
  const narrowed = `${each}:has(${css.map((selector) => selector.replace(/::.*|^:scope /g, "")).join(", ")})`;
  return css.length > 0 && filledRows(narrowed).filter(Boolean).length === count ? narrowed : each;
}

function rowSelectors(study: Study, found: Found[], others: Source[]): Selectors | undefined {
  const { list, records } = listOf(study, found) ?? {};
  const each = list && eachSelectors(study.page, list, study.recordsOf(list), others)[0]?.selector;
  if (!list || !each) return undefined;
  const fields: [key: string, selector: string][] = [];
  for (const example of found) {
    const record = records?.get(example);
    const choice: Choice = { study, scope: record ?? "page from a row", each, others };
    const spots = example.spots.filter((spot) => !record || study.recordAt(list, spot) === record);
    const selector = chooseField(example.wanted, example.meaning, spots, choice)?.selector;
    if (!selector) return undefined;
    fields.push([example.wanted.key, selector]);
  }
  const selectors = { each, fields: Object.fromEntries(fields) };
  return { ...selectors, each: withoutEmptyRows(study.source, selectors) };
}

/**
 * Finds selectors for values that the first page shows. Examples inside one repeated record give an `each`. Further
 * pages test the choice. An example that is not on the page throws an error with the code `CRAWL_EXAMPLE_NOT_FOUND`.
 *
 * ```ts
 * suggestSelectors(page, { examples: { name: "Aged pu-erh", price: 1299 } });
 * // { each: ".tile", fields: { name: "h3", price: ".amount::number" } }
 * ```
 */
export function suggestSelectors(sources: Source | readonly Source[], options: SuggestOptions = {}): Selectors {
  const [source, ...others] = [sources].flat();
  if (!source) throw new TypeError("Cannot suggest selectors without a page: pass { url, body }, or an array of them");
  const study = new Study(source);
  const examples = Object.entries(options.examples ?? {});
  if (examples.length === 0) return bestOffer(study, others);
  const language = study.page.boxes[0]?.element.attribs.lang;
  const found = examples.map(([key, example]) => find(study, wantedOf(key, example, source, language), others));
  return (
    rowSelectors(study, found, others) ?? {
      fields: Object.fromEntries(found.map(({ wanted, selector }) => [wanted.key, selector])),
    }
  );
}
