import { decodeHTMLAttribute, decodeXML } from "entities/decode";
import { FLAGS } from "./nesting.ts";

export type Attributes = Record<string, string>;

/** Character codes. The build inlines an enum's members, unlike constants. */
export enum Char {
  Bang = 33,
  Quote = 34,
  Apostrophe = 39,
  Slash = 47,
  Less = 60,
  Equals = 61,
  Greater = 62,
  Question = 63,
}

export const isSpace = (code: number): boolean => code === 32 || code === 10 || code === 9 || code === 12;
export const endsName = (code: number): boolean => code === Char.Greater || code === Char.Slash || isSpace(code);

/** The commonest names, by their first letter. V8 must intern a new string before using it as a key, but not these. */
const COMMON: (string | undefined)[] = [];
for (const name of ["alt", "class", "href", "id", "name", "rel", "src", "title"]) COMMON[name.charCodeAt(0)] = name;

function nameAt(markup: string, start: number, end: number, xml: boolean): string {
  const common = COMMON[markup.charCodeAt(start)];
  if (common?.length === end - start && markup.startsWith(common, start)) return common;
  return xml ? markup.slice(start, end) : markup.slice(start, end).toLowerCase();
}

function store(attributes: Attributes, name: string, value: string | undefined, xml: boolean): void {
  if (Object.hasOwn(attributes, name)) return;
  if (value === undefined) attributes[name] = FLAGS.has(name) ? name : "";
  else attributes[name] = value.includes("&") ? (xml ? decodeXML : decodeHTMLAttribute)(value) : value;
}

/**
 * Goes over the attributes of a start tag, from the end of its name, and puts them `into` a record if there is one.
 * Of two with one name, the first counts. It gives the offset after the tag, negated if the tag closes itself, or 0
 * if the markup ends first.
 */
export function scanAttributes(markup: string, from: number, xml: boolean, into?: Attributes): number {
  const { length } = markup;
  let selfClosing = false;
  for (let at = from; at < length; ) {
    let code = markup.charCodeAt(at++);
    if (code === Char.Greater) return selfClosing ? -at : at;
    if (isSpace(code)) continue;
    selfClosing = code === Char.Slash;
    if (selfClosing) continue;

    const nameStart = at - 1;
    for (; at < length; at++) {
      code = markup.charCodeAt(at);
      if (code <= Char.Greater && (code === Char.Equals || endsName(code))) break;
    }
    const nameEnd = at;
    while (isSpace(code) && ++at < length) code = markup.charCodeAt(at);
    if (at === length) break;
    if (code !== Char.Equals) {
      if (into) store(into, nameAt(markup, nameStart, nameEnd, xml), undefined, xml);
      continue;
    }

    while (++at < length) {
      code = markup.charCodeAt(at);
      if (!isSpace(code)) break;
    }
    const quoted = code === Char.Quote || code === Char.Apostrophe;
    const valueStart = quoted ? at + 1 : at;
    if (quoted) at = markup.indexOf(code === Char.Quote ? '"' : "'", valueStart);
    else while (code !== Char.Greater && !isSpace(code) && ++at < length) code = markup.charCodeAt(at);
    if (at < 0) break;
    if (into) store(into, nameAt(markup, nameStart, nameEnd, xml), markup.slice(valueStart, at), xml);
    if (quoted) at++;
  }
  return 0;
}
