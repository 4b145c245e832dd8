import { compileFields, type FieldValue, type Source } from "@crawl/html";
import { type List, mainListOf } from "../rows/lists.ts";
import { isInside } from "../rows/outline.ts";
import { readList } from "../rows/rows.ts";
import type { Run } from "../rows/runs.ts";
import { chooseField } from "./choose.ts";
import { eachSelectors } from "./each.ts";
import type { Meaning } from "./examples.ts";
import { overlapOf } from "./fit.ts";
import { isEmpty, keyOf, readColumn } from "./read.ts";
import { Study } from "./study.ts";

/** Records that a page repeats, with the selectors that read them. */
export interface RepeatedGroup {
  each: string;
  fields: Record<string, string>;
  /** How many rows `each` matches. */
  count: number;
  /** The first three, as these selectors give them. */
  preview: Record<string, FieldValue>[];
  /** Whether these are the records that `extractRows` gives. */
  main: boolean;
}

/** What a page offers. */
export interface PageDescription {
  /** Its JSON-LD, microdata and `<meta>` tags as fields, each with its first value and the number of its values. */
  structured: { selector: string; value: FieldValue; count: number }[];
  /** Best first. */
  groups: RepeatedGroup[];
}

const MAX_GROUPS = 5;
const MAX_FIELDS = 30;

function meaningOf(name: string, value: FieldValue, list: List): Meaning {
  if (typeof value === "number") return { kind: "number", value };
  const isUrl = list.tables ? / link$/.test(name) : name === "link" || name === "image";
  return { kind: isUrl ? "url" : name === "date" && !list.tables ? "date" : "text", value: String(value) };
}

/** Selectors for the columns that `extractRows` gives a list. A column that no selector gives is left out. */
export function groupOf(study: Study, list: List, others: Source[]): RepeatedGroup | undefined {
  const records = study.recordsOf(list);
  const each = records.length > 0 ? eachSelectors(study.page, list, records, others)[0]?.selector : undefined;
  if (!each) return undefined;
  const rows = readList(study.page, list);
  const fields = new Map<string, string>();
  for (const name of Object.keys(rows[0] ?? {}).slice(0, MAX_FIELDS)) {
    const column = rows.map((row) => row[name] ?? null);
    const known = column.map(keyOf).filter(Boolean);
    const agreement = (values: FieldValue[]) => {
      const given = values.map(keyOf).filter(Boolean);
      return overlapOf(known, given).length / Math.max(known.length, given.length);
    };
    for (const value of column.filter((value) => !isEmpty(value)).slice(0, 3)) {
      const meaning = meaningOf(name, value, list);
      const scope = records[column.indexOf(value)] as Run;
      const spots = study.spots.of(meaning.value, meaning.kind).filter((spot) => study.recordAt(list, spot) === scope);
      const wanted = { key: name, name, all: false, written: "", meanings: [], more: [] };
      const selector = chooseField(wanted, meaning, spots, { study, scope, each, others, agreement })?.selector;
      if (!selector || agreement(readColumn(study.source, selector, { each })) < 0.5) continue;
      // In the command, a name cannot hold these.
      fields.set(name.replace(/[=[\]]/g, " ").trim(), selector);
      break;
    }
  }
  if (fields.size === 0) fields.set("text", ".");
  const read = compileFields(Object.fromEntries([...fields].map(([name, selector]) => [name, { selector }])), {
    each,
    onWarning() {},
  });
  const items = read(study.source);
  return {
    each,
    fields: Object.fromEntries(fields),
    count: items.length,
    preview: items.slice(0, 3),
    main: list === mainListOf(study.lists),
  };
}

/** The best lists that are neither the parts nor the wrappers of a better one. */
function distinctLists(study: Study): List[] {
  const main = mainListOf(study.lists);
  const chosen = main ? [main] : [];
  const holds = (outer: List, inner: List) => {
    const { head } = inner.records[inner.records.length >> 1] as Run;
    return outer.records.some((record) => [record.head, ...record.tail].some((box) => isInside(head, box)));
  };
  for (const list of study.lists) {
    const isWorthShowing = list.score > 10 && list.score > (study.lists[0] as List).score / 100;
    if (isWorthShowing && !chosen.some((other) => holds(other, list) || holds(list, other))) chosen.push(list);
  }
  return chosen.slice(0, MAX_GROUPS);
}

export function structuredOf({ source, paths }: Study): PageDescription["structured"] {
  const selectors = new Set(paths.filter(({ isObscure }) => !isObscure).map(({ selector }) => selector));
  const fields = Object.fromEntries(
    [...selectors].slice(0, 500).map((selector) => [selector, { selector, all: true }]),
  );
  return Object.entries(compileFields(fields, { onWarning() {} })(source)).flatMap(([selector, found]) => {
    const values = found as FieldValue[];
    return values.length > 0 ? [{ selector, value: values[0] as FieldValue, count: values.length }] : [];
  });
}

/**
 * What a page offers: its structured data as fields, and its repeated records with selectors and a preview.
 *
 * ```ts
 * const { structured, groups } = describePage({ url, body });
 * groups[0]; // { each: ".tile", fields: { title: "h3", price: ".amount::number" }, count: 24, preview: […], main: true }
 * ```
 */
export function describePage(source: Source): PageDescription {
  const study = new Study(source);
  return {
    structured: structuredOf(study),
    groups: distinctLists(study).flatMap((list) => groupOf(study, list, []) ?? []),
  };
}
