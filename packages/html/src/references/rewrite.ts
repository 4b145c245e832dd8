import { decodeHTMLAttribute } from "entities/decode";
import { decode, type Source } from "../parse/source.ts";
import { type Attributes, scanAttributes } from "../parse/tags.ts";
import { Tag, Tokenizer } from "../parse/tokens.ts";
import { locateInCss } from "./css.ts";
import { addReferences } from "./elements.ts";
import type { Kind, Located } from "./kinds.ts";
import { type Edit, splice } from "./splice.ts";

/**
 * Gives the address to write in place of one, or `undefined` to leave it. Besides the kinds of reference, it is asked
 * about a `<base>`, and about `other` addresses that no crawl fetches, such as a `cite` or the action of a POST form.
 */
export type Rewrite = (value: string, kind: Kind | "base" | "other") => string | undefined;

type Address = Pick<Located, "value" | "attribute" | "start" | "end"> & { kind: Parameters<Rewrite>[1] };

/** Where an attribute is in the markup: all of it, and its value within any quotes. */
interface Span {
  start: number;
  end: number;
  valueStart: number;
  written: string;
}

const ATTRIBUTE = /([^\t\n\f />][^\t\n\f />=]*)(?:[\t\n\f ]*=[\t\n\f ]*(?:"([^"]*)"|'([^']*)'|([^\t\n\f >]*)))?/g;
const REFRESH = /^(\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?["']?)([^"']+)/i;
const OTHER_ADDRESSES = new Map(
  Object.entries({ base: "href", link: "href", form: "action", button: "formaction", input: "formaction" }),
);

const toAscii = (address: string): string =>
  address.replace(/[^!-~]+/g, (run) => encodeURI(Buffer.from(run).toString()));
const forCss = (address: string): string =>
  toAscii(address)
    .replace(/["'()\\]/g, "\\$&")
    .replaceAll("<", "%3C");
const forAttribute = (text: string): string =>
  text.replace(/[&"'<>]/g, (mark) => (mark === "&" ? "&amp;" : `&#${mark.charCodeAt(0)};`));

function spansOf(markup: string, from: number, to: number): Map<string, Span> {
  const spans = new Map<string, Span>();
  for (const match of markup.slice(from, to).matchAll(ATTRIBUTE)) {
    const name = (match[1] as string).toLowerCase();
    if (spans.has(name)) continue;
    const quoted = match[2] ?? match[3];
    const written = quoted ?? match[4] ?? "";
    const [start, end] = [from + match.index, from + match.index + match[0].length];
    spans.set(name, { start, end, valueStart: end - written.length - (quoted === undefined ? 0 : 1), written });
  }
  return spans;
}

/** For each offset in an attribute's value, the offset in the value as it is written, with character references. */
function writtenOffsets(written: string): number[] {
  const offsets: number[] = [];
  for (const { 0: piece, index } of written.matchAll(/&[^&]*|[^&]+/g)) {
    const { length } = decodeHTMLAttribute(piece);
    for (let at = 0; at < length; at++) offsets.push(at === 0 ? index : index + piece.length - length + at);
  }
  return [...offsets, written.length];
}

function addressesOf(tag: string, attributes: Attributes): Address[] {
  const found: Located[] = [];
  addReferences(tag, attributes, found);
  const [, before, target] = /^refresh$/i.test(attributes["http-equiv"] ?? "")
    ? (REFRESH.exec(attributes.content ?? "") ?? [])
    : [];
  if (before && target) {
    const start = before.length;
    return [{ value: target, kind: "link", attribute: "content", start, end: start + target.length }];
  }
  const attribute = OTHER_ADDRESSES.get(tag) ?? "cite";
  const value = attributes[attribute];
  // Many a `cite` holds a person's name.
  if (!value || found.some((each) => each.attribute === attribute) || (attribute === "cite" && !value.includes("/")))
    return found;
  return [...found, { value, kind: tag === "base" ? tag : "other", attribute, start: 0, end: value.length }];
}

function editTag(markup: string, tag: string, from: number, to: number, rewrite: Rewrite, edits: Edit[]): void {
  const attributes: Attributes = {};
  scanAttributes(markup, from, false, attributes);
  const addresses = addressesOf(tag, attributes);
  if (addresses.length === 0) return;
  const spans = spansOf(markup, from, to);
  const offsets = new Map<string, number[]>();
  let isMadeLocal = false;
  for (const { value, kind, attribute, start, end } of addresses) {
    // An attribute may be written with no value, and so have no place for one.
    const address = value === "" ? undefined : rewrite(value, kind);
    if (address === undefined) continue;
    isMadeLocal ||= attribute !== "style" && !URL.canParse(address);
    if (address === value) continue;
    const { valueStart, written } = spans.get(attribute) as Span;
    if (written.includes("&") && !offsets.has(attribute)) offsets.set(attribute, writtenOffsets(written));
    const place = (offset: number): number => valueStart + (offsets.get(attribute)?.[offset] ?? offset);
    const text = forAttribute(attribute === "style" ? forCss(address) : toAscii(address));
    edits.push({ start: place(start), end: place(end), text });
  }
  for (const name of isMadeLocal ? ["integrity", "crossorigin"] : []) {
    const span = spans.get(name);
    if (span) edits.push({ start: span.start, end: span.end, text: "" });
  }
}

function editCss(css: string, offset: number, rewrite: Rewrite, edits: Edit[]): void {
  for (const { value, kind, start, end } of locateInCss(css)) {
    const address = rewrite(value, kind);
    if (address !== undefined && address !== value)
      edits.push({ start: offset + start, end: offset + end, text: forCss(address) });
  }
}

/**
 * A page's bytes, in its own charset, with other addresses in its references. Nothing else changes, except that an
 * element which is given a relative address loses `integrity` and `crossorigin`: with either, a browser refuses a file
 * on the disk.
 *
 * ```ts
 * rewriteHtml(page, (value) => new URL(value, page.url).href);
 * ```
 */
export function rewriteHtml(source: Source, rewrite: Rewrite): Buffer {
  // The tokenizer knows no carriage returns, and removing them would move every offset.
  const markup = decode(source).replaceAll("\r", "\n");
  const edits: Edit[] = [];
  let templates = 0;
  let lastTag = "";
  const tokenizer = new Tokenizer(markup, false, {
    tag: (name) => new Tag(name, false),
    startTag({ name }, start, end, selfClosing) {
      lastTag = name;
      if (name === "template" && !selfClosing) templates++;
      if (templates === 0 && end - start > 1) editTag(markup, name, start, end, rewrite, edits);
    },
    endTag({ name }) {
      if (name === "template" && templates > 0) templates--;
    },
    content(type, start, end) {
      if (type === "verbatim" && lastTag === "style" && templates === 0)
        editCss(markup.slice(start, end), start, rewrite, edits);
    },
  });
  while (tokenizer.step());
  return splice(source, edits);
}

/**
 * A stylesheet's bytes, with other addresses in its references. Nothing else changes.
 *
 * ```ts
 * rewriteCss(sheet, (value) => new URL(value, sheet.url).href);
 * ```
 */
export function rewriteCss(source: Source, rewrite: Rewrite): Buffer {
  const edits: Edit[] = [];
  editCss(decode(source), 0, rewrite, edits);
  return splice(source, edits);
}
