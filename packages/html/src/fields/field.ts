import type { Parser } from "../parse/source.ts";
import { type Converters, converterFor } from "./conversions.ts";
import { compileFinder, type Finder } from "./finder.ts";
import type { Page } from "./page.ts";
import { parseField } from "./syntax.ts";
import { plain, type Value } from "./value.ts";

/** A selector with its conversions. */
export interface CompiledField extends Pick<Finder, "readsWholePage" | "parser"> {
  isFile: boolean;
  /** Its first value or all of them, in a row or else in the page. One that cannot be converted is `null`. */
  values: (page: Page, row: Value | undefined, all: boolean) => Value[];
}

interface FieldOptions {
  parser: Parser | undefined;
  converters: Converters;
  /** Is called for a value that a conversion could not read. `problem` is a phrase such as "is not a number". */
  onUnreadable: (page: Page, example: string, problem: string) => void;
}

const NULL: Value = { data: null };

function exampleOf(value: Value): string {
  const data = plain(value);
  const text = (typeof data === "string" ? data : JSON.stringify(data)).replace(/\s+/g, " ").trim();
  return text.length > 60 ? `${text.slice(0, 60).replace(/\p{Cs}$/u, "")}…` : text;
}

/** Compiles a field's selector, or that of the rows. A bad one throws here. */
export function compileField(selector: string, options: FieldOptions): CompiledField {
  const syntax = parseField(selector);
  const steps = syntax.conversions.map((call) => {
    const { compile, expected, readsJson = false } = converterFor(call, options.converters, selector);
    return { name: call.name, convert: compile(call.argument), expected, readsJson };
  });
  const { find, readsWholePage, parser } = compileFinder(syntax, options.parser);
  const lastJson = steps.findLastIndex(({ readsJson }) => readsJson);

  function apply(
    { name, convert, expected, readsJson }: (typeof steps)[number],
    page: Page,
    values: Value[],
    all: boolean,
  ) {
    const results: Value[] = [];
    let unreadable: [value: Value, problem: string] | undefined;
    let anyRead = false;
    for (const value of values) {
      const converted = value === NULL ? undefined : convert(value, page);
      if (Array.isArray(converted)) {
        anyRead = true;
        for (const data of converted) results.push(data === null ? NULL : { data, from: value, isJson: readsJson });
      } else {
        if (converted) unreadable ??= [value, `made ::${name} fail (${converted.failure})`];
        // An empty value is a missing one, and no cause for a warning.
        else if (value !== NULL && !unreadable && exampleOf(value) !== "") unreadable = [value, `is not ${expected}`];
        if (!readsJson) results.push(NULL);
      }
      if (!all && results.length > 0) break;
    }
    if (unreadable && !(readsJson && anyRead)) options.onUnreadable(page, exampleOf(unreadable[0]), unreadable[1]);
    return results;
  }

  return {
    readsWholePage,
    parser,
    isFile: steps.at(-1)?.name === "file",
    values(page, row, all) {
      const found = find(page, row, all || lastJson >= 0 ? Infinity : 1);
      return steps.reduce((values, step, index) => apply(step, page, values, all || index < lastJson), found);
    },
  };
}
