import { walk } from "../extract/walk.ts";
import type { Source } from "../parse/source.ts";
import type { Attributes } from "../parse/tags.ts";
import { cssReferences, locateInCss } from "./css.ts";
import { type Kind, kindOfLink, type Located, namesPage, type Reference } from "./kinds.ts";

/** By element, the attributes that hold one address whatever the element's other attributes say. */
const SOURCES = new Map<string, [attribute: string, kind: Kind][]>(
  Object.entries<Record<string, Kind>>({
    area: { href: "link" },
    "audio embed source track": { src: "media" },
    "body table tbody td tfoot th thead tr": { background: "image" },
    "frame iframe": { src: "frame" },
    "image use": { href: "image", "xlink:href": "image" },
    img: { src: "image" },
    object: { data: "media" },
    script: { src: "script" },
    video: { src: "media", poster: "image" },
  }).flatMap(([tags, kinds]) => tags.split(" ").map((tag) => [tag, Object.entries(kinds)])),
);

/** The `<meta>` names of Open Graph, Twitter cards and Windows tiles whose content is the address of a file. */
const PREVIEW = /^(?:og:(?:image|video|audio)(?::(?:secure_)?url)?|twitter:image(?::src)?|msapplication-tileimage)$/i;

/** HTML's "parse a srcset attribute": a URL runs to white space, so it may hold commas. */
const CANDIDATE = /([^\t\n\f\r ,][^\t\n\f\r ]*)(?:(?<=,)|[^,]*)/g;

const whole = (value: string, kind: Kind, text: string, attribute: string, start = 0): Located => ({
  value,
  kind,
  text,
  attribute,
  start,
  end: start + value.length,
});

function add(into: Reference[], attributes: Attributes, name: string, kind: Kind | undefined, text = ""): void {
  const value = attributes[name];
  // Nothing is requested for an empty address, nor for a part of this document, as in <use href="#icon">.
  if (kind && value?.trim() && (namesPage(kind) || !value.startsWith("#"))) into.push(whole(value, kind, text, name));
}

function addCandidates(into: Reference[], attributes: Attributes, name: string, text = ""): void {
  for (const { 1: written = "", index } of attributes[name]?.matchAll(CANDIDATE) ?? []) {
    const url = written.replace(/(?<!,),+$/, "");
    if (!url.startsWith("#")) into.push(whole(url, "image", text, name, index));
  }
}

/**
 * Adds what one element refers to, for code that walks a page for other facts too. An `<a>`'s link is added last, with
 * no text. The caller leaves out what is inside a `<template>`, and gives a `<style>`'s text to `cssReferences`.
 *
 * ```ts
 * walk(page, { open: (tag, attributes) => addReferences(tag, attributes, found), text() {}, close() {} });
 * ```
 */
export function addReferences(tag: string, attributes: Record<string, string>, into: Reference[]): void {
  if (attributes.style?.includes("(")) for (const found of locateInCss(attributes.style)) into.push({ ...found });
  switch (tag) {
    case "a": {
      const name = attributes.href === undefined ? "xlink:href" : "href";
      const value = attributes[name];
      if (value !== undefined) into.push(whole(value, "link", "", name));
      return;
    }
    case "link":
      add(into, attributes, "href", kindOfLink(attributes), attributes.hreflang);
      addCandidates(into, attributes, "imagesrcset");
      return;
    case "meta":
      if (PREVIEW.test(attributes.property ?? "") || PREVIEW.test(attributes.name ?? ""))
        add(into, attributes, "content", "preview");
      return;
    case "form":
      if (!/^(?:post|dialog)$/i.test(attributes.method ?? "")) add(into, attributes, "action", "form");
      return;
    case "input":
      if (attributes.type?.toLowerCase() === "image") add(into, attributes, "src", "image");
      return;
  }
  const sources = SOURCES.get(tag);
  if (!sources) return;
  const text = attributes.alt ?? attributes.title;
  for (const [name, kind] of sources) add(into, attributes, name, kind, text);
  addCandidates(into, attributes, "srcset", text);
}

/**
 * All that a page refers to, in document order. It shares its parse with any selectors.
 *
 * ```ts
 * const images = referencesOf(page).filter(({ kind }) => kind === "image");
 * ```
 */
export function referencesOf(source: Source): Reference[] {
  const found: Reference[] = [];
  // A template's content is not in the document, and its addresses are often placeholders.
  let templates = 0;
  let inStyle = false;
  walk(source, {
    open(tag, attributes) {
      if (tag === "template") templates++;
      inStyle = tag === "style" && templates === 0;
      if (templates === 0) addReferences(tag, attributes, found);
    },
    text(text) {
      if (inStyle) for (const reference of cssReferences(text)) found.push(reference);
    },
    close(tag) {
      if (tag === "template") templates--;
      inStyle = false;
    },
  });
  return found;
}
