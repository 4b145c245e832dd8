import { selectionOf } from "../select/select.ts";
import { BUILT_IN, type Converter } from "./convert.ts";
import type { Page } from "./page.ts";
import { type Call, isPseudoElement } from "./syntax.ts";
import type { Conversion, ConversionContext } from "./types.ts";
import { elementAround, plain, type Value } from "./value.ts";

/** Every conversion that a field may name. */
export type Converters = ReadonlyMap<string, Converter>;

function contextOf(value: Value, page: Page, argument: string | undefined): ConversionContext {
  return {
    url: page.source.url,
    argument,
    get language() {
      return page.languageOf(value) || undefined;
    },
    get element() {
      const found = elementAround(value);
      return found && selectionOf(page.source, found.tree, found.match);
    },
  };
}

/** Adapts a caller's conversion to the table of converters. If it fails, only that one value is lost. */
function converterOf(name: string, conversion: Conversion): Converter {
  return {
    expected: `something that ::${name} can read`,
    parameter: "",
    compile: (argument) => (value, page) => {
      const data = plain(value);
      try {
        const text = typeof data === "string" ? data : JSON.stringify(data);
        const result: unknown = conversion(text, contextOf(value, page, argument));
        if (!(result instanceof Promise)) return result === undefined ? undefined : [result];
        result.catch(() => {});
        return { failure: "it returned a promise, but a conversion must return its value at once" };
      } catch (error) {
        return { failure: (error as Error | undefined)?.message ?? String(error) };
      }
    },
  };
}

/** The built-in conversions, followed by the given ones. */
export function convertersWith(given: Record<string, Conversion> = {}): Converters {
  const converters = new Map(Object.entries(BUILT_IN));
  for (const [name, conversion] of Object.entries(given)) {
    if (converters.has(name) || isPseudoElement(name))
      throw new TypeError(`::${name} is built in, so a conversion cannot be named "${name}". Give it another name`);
    if (!/^[a-z][\w-]*$/i.test(name))
      throw new TypeError(
        `A conversion cannot be named "${name}". Start with a letter, then use letters, digits, - or _`,
      );
    if (typeof conversion !== "function")
      throw new TypeError(`The conversion "${name}" must be a function, such as (text) => text.toUpperCase()`);
    converters.set(name, converterOf(name, conversion));
  }
  return converters;
}

/** The conversion that a selector names. An unknown one throws, with a list of those that there are. */
export function converterFor({ name, argument }: Call, converters: Converters, selector: string): Converter {
  const converter = converters.get(name);
  if (!converter) {
    const known = [...converters].map(([name, { parameter }]) => (parameter ? `::${name}(${parameter})` : `::${name}`));
    throw new SyntaxError(
      `"${selector}" has ::${name}, but a field may end in ::text, ::attr(NAME), ${known.join(", ")}, ` +
        "or a conversion that a plugin provides",
    );
  }
  if (argument !== undefined && converter.parameter === undefined)
    throw new SyntaxError(`"${selector}" has ::${name}(${argument}), but ::${name} takes no argument`);
  return converter;
}
