import type { Parser } from "../parse/source.ts";
import { converter } from "./convert.ts";
import { compileFinder, type Finder } from "./finder.ts";
import type { Page } from "./page.ts";
import { parseField } from "./syntax.ts";
import { plain, type Value } from "./value.ts";

/** A selector with its conversions. */
export interface CompiledField extends Pick<Finder, "seesPage" | "parser"> {
  isFile: boolean;
  /** Its first value or all of them, in a row or else in the page. One that cannot be converted is `null`. */
  values: (page: Page, row: Value | undefined, all: boolean) => Value[];
}

/** Hears of a value that a conversion could not read. */
type OnUnreadable = (page: Page, example: string, expected: string) => void;

const NULL: Value = { data: null };

function exampleOf(value: Value): string {
  const data = plain(value);
  const text = (typeof data === "string" ? data : JSON.stringify(data)).replace(/\s+/g, " ").trim();
  return text.length > 60 ? `${text.slice(0, 60).replace(/\p{Cs}$/u, "")}…` : text;
}

/** Compiles a field's selector, or that of the rows. A bad one throws here. */
export function compileField(selector: string, chosen: Parser | undefined, onUnreadable: OnUnreadable): CompiledField {
  const syntax = parseField(selector);
  const { find, seesPage, parser } = compileFinder(syntax, chosen);
  const names = syntax.conversions.map(({ name }) => name);
  const steps = syntax.conversions.map(converter);

  function convert(page: Page, found: Value[], all: boolean): Value[] {
    let values = found;
    for (const [index, [step, expected]] of steps.entries()) {
      // A path is looked for in one match after another, so `script::json(price)` finds the script that has a price.
      const searches = names[index] === "json";
      const wantsAll = all || names.includes("json", index + 1);
      const results: Value[] = [];
      let [unreadable, anyRead] = [undefined as Value | undefined, false];
      for (const value of values) {
        const converted = value === NULL ? undefined : step(value, page);
        if (converted) anyRead = true;
        // An empty value is a missing one, and no cause for a warning.
        else if (value !== NULL && !unreadable && exampleOf(value) !== "") unreadable = value;
        for (const data of converted ?? []) results.push({ data });
        if (!converted && !searches) results.push(NULL);
        if (!wantsAll && results.length > 0) break;
      }
      if (unreadable && !(searches && anyRead)) onUnreadable(page, exampleOf(unreadable), expected);
      values = results;
    }
    return values;
  }

  return {
    seesPage,
    parser,
    isFile: names.at(-1) === "file",
    values(page, row, all) {
      return convert(page, find(page, row, all || names.includes("json") ? Infinity : 1), all);
    },
  };
}
