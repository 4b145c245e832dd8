import type { FieldsOptions, FieldValue, Source } from "@crawl/html";
import type { Column } from "./fit.ts";
import { keyOf, parseKey, type Reading, readColumn } from "./read.ts";
import { Study } from "./study.ts";

/** A page as it is today, with the items that it gave before it changed. */
export interface Sample {
  source: Source;
  items: readonly Record<string, unknown>[];
}

/** A field of the job, with the values that it gave on each page. */
export interface Remembered {
  name: string;
  all: boolean;
  selector: string;
  values: FieldValue[][];
  before: Column;
}

/** A conversion at the end of a selector. `::text`, `::attr()` and `::json()` say where a value is, so are not kept. */
const CONVERSION = /::(?!(?:text|attr|json)\b)[a-z][\w-]*(?=$|::|\()/gi;
const AXIS = /(?:ancestor|descendant|following|preceding|attribute|child|parent|self|sibling)$/;

/** Splits a field into where its value is, and what is then done to it. */
export function splitConversions(selector: string): { base: string; ending: string } {
  const first = [...selector.matchAll(CONVERSION)].find(
    ({ index }) => !/^\.?\/|^\(/.test(selector) || !AXIS.test(selector.slice(0, index)),
  );
  return { base: selector.slice(0, first?.index), ending: first ? selector.slice(first.index) : "" };
}

/** The samples, and what has been read from them so far. */
export class Memory {
  readonly fields: Remembered[];
  readonly #studies: Study[] = [];
  readonly #columns = new Map<string, string[]>();

  constructor(
    readonly samples: readonly Sample[],
    fields: Record<string, string>,
    readonly conversions: FieldsOptions["conversions"],
  ) {
    this.fields = Object.entries(fields).map(([key, selector]) => {
      const { name, all } = parseKey(key);
      const values = samples.map(({ items }) => items.map((item) => (item[name] ?? null) as FieldValue));
      return { name, all, selector, values, before: values.map((page) => page.map(keyOf)) };
    });
  }

  studyOf(page: number): Study {
    this.#studies[page] ??= new Study((this.samples[page] as Sample).source);
    return this.#studies[page];
  }

  /** What a selector gives today, on every page or `only` on some. */
  read(selector: string, { each, all = false }: Reading, only?: number[]): Column {
    return this.samples.map(({ source }, page) => {
      if (only && !only.includes(page)) return [];
      const key = JSON.stringify([page, selector, each, all]);
      const values =
        this.#columns.get(key) ?? readColumn(source, selector, { each, all, conversions: this.conversions }).map(keyOf);
      this.#columns.set(key, values);
      return values;
    });
  }
}
