import { parseDate } from "../values/date.ts";
import { isNormal, locationFault, resolveLocation } from "../values/location.ts";
import { copy, type Element, type Source, textOf } from "./element.ts";

/** Reads an element's value, or notes why it cannot. */
export type Read<T> = (element: Element, source: Source) => T | undefined;

/** Resolves a URL, or notes why it cannot. `vital` says that an entry is lost with it. */
export function toUrl(text: string, source: Source, vital = false): string | undefined {
  if (source.origin && isNormal(text, source.origin)) return copy(text);
  const url = source.declaresEntities && /&[\w.-]+;/.test(text) ? undefined : resolveLocation(text, source.base);
  if (url) source.origin = url.slice(0, url.indexOf("/", "https://".length) + 1);
  else if (text && vital) source.faults.lose(locationFault(text), text);
  else if (text) source.faults.note("has an unusable URL within an entry", text);
  return url;
}

function reader<T>(what: string, parse: (text: string) => T | undefined): Read<T> {
  const fault = `has ${what}, which was ignored`;
  return (element, source) => {
    const text = textOf(element, source);
    const value = text ? parse(text) : undefined;
    if (text && value === undefined) source.faults.note(fault, text);
    return value;
  };
}

function toNumber(text: string, max: number): number | undefined {
  const number = Number(text) || Number(text.replace(/,(?=\d\d?$)/, "."));
  return number >= 0 && number <= max ? number : undefined;
}

export const readText: Read<string> = (element, source) => copy(textOf(element, source)) || undefined;
export const readUrl: Read<string> = (element, source) => toUrl(textOf(element, source), source);
export const readDate = reader("an impossible or ambiguous date (write YYYY-MM-DD)", parseDate);
export const readNumber = reader("an unreadable number", (text) => toNumber(text, Number.MAX_SAFE_INTEGER));
export const readPriority = reader("a priority that is not from 0 to 1", (text) => toNumber(text, 1));
export const readFlag = reader("a flag that is neither yes nor no", (text) =>
  /^(?:yes|true|1)$/i.test(text) ? true : /^(?:no|false|0)$/i.test(text) ? false : undefined,
);
