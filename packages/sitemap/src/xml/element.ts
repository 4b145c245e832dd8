import { decodeHTMLStrict } from "entities/decode";
import type { Faults } from "../faults.ts";

/** An element of one entry. Only one entry's elements exist at a time. */
export interface Element {
  /** With its prefix. */
  tag: string;
  /** Without its prefix. */
  name: string;
  attributes: string;
  text: string;
  children: Element[] | undefined;
  closed: boolean;
  /** Whether stray markup or a limit has made `text` unreliable. */
  spoiled: boolean;
}

/** What the readers of one document share. */
export interface Source {
  /** What relative URLs are resolved against. */
  base: string | undefined;
  faults: Faults;
  /** The origin of the last URL that was parsed, with its slash. */
  origin?: string;
  /** Whether a DTD declares entities. They are never expanded. */
  declaresEntities?: boolean;
}

const ATTRIBUTE = /([^\s=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*?)(?=\s|\/?$)))?/g;
const NOT_XML = /&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)(?:\w+;)?/g;
const ENTITY_FAULT = "has an HTML entity, which was decoded (write the character itself, or &amp; if & was meant)";

function decodeEntities(text: string, faults: Faults | undefined): string {
  if (!text.includes("&")) return text.trim();
  const found = text.match(NOT_XML) ?? [];
  const isEntity = (written: string): boolean => decodeHTMLStrict(written) !== written;
  if (found.some(isEntity)) faults?.note(ENTITY_FAULT, text.trim());
  if (!found.every(isEntity)) faults?.note("has an & that is not written as &amp;", text.trim());
  // Only references that end in ";" count, or ?a=1&copy=2 would become ?a=1©=2.
  return decodeHTMLStrict(text).trim();
}

/** An element's text, or nothing if it is not known to be whole. */
export function textOf(element: Element, { faults }: Source): string {
  return element.closed && !element.spoiled ? decodeEntities(element.text, faults) : "";
}

/** Attribute values by name, in lower case. */
export function attributesOf(attributes: string, faults?: Faults): Map<string, string> {
  const values = new Map<string, string>();
  for (const [, name = "", double, single, bare] of attributes.matchAll(ATTRIBUTE)) {
    values.set(name.toLowerCase(), decodeEntities(double ?? single ?? bare ?? "", faults));
  }
  return values;
}

/** Copies a string that is to be kept, since a V8 slice pins the whole chunk that it was cut from. */
export const copy = (text: string): string => (text.length < 13 ? text : ` ${text}`.slice(1));
