import { hash } from "node:crypto";
import type { Source } from "@crawl/html";
import { type Visitor, walk } from "@crawl/html/links";
import { addReferences, cssReferences, type Reference as Written } from "@crawl/html/references";
import { type Anchors, hashOf } from "./anchors.ts";

/** What a page's markup says of it. */
export interface Markup {
  title: string;
  description: string;
  /** The first `<h1>`'s text. */
  heading: string;
  language: string;
  h1s: number;
  /** How many images have no `alt`, and the address of the first. */
  noAlt?: [count: number, first: string];
  /** A digest of the body's text and images; empty if it has neither. */
  content: string;
  anchors: Anchors;
  /** The ids that more than one element has. */
  repeatedIds?: string[];
  asksPassword?: true;
}

const FACT_LENGTH = 500;

/** Text on one line, cut to a length. */
export function tidy(text: string, length: number): string {
  const line = (/[\t\n\f]| {2}/.test(text) ? text.replace(/[\t\n\f\r ]+/g, " ") : text).trim();
  return line.length > length ? `${line.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

class PageReader implements Visitor {
  readonly references: Written[] = [];
  readonly #facts: Markup = { title: "", description: "", heading: "", language: "", h1s: 0, content: "", anchors: [] };
  /** The element whose text is no part of the body's, if one is open. */
  #aside = "";
  #link: Written | undefined;
  #inFirstH1 = false;
  readonly #ids = new Set<string>();
  readonly #repeatedIds = new Set<string>();
  #templates = 0;
  #svgs = 0;

  open(tag: string, attributes: Record<string, string>): void {
    const facts = this.#facts;
    if (attributes.id && this.#templates === 0) this.#noteId(attributes.id);
    // A template's content is not in the document, and its addresses are often placeholders.
    if (tag === "template") this.#templates++;
    if (this.#templates > 0) return;
    const before = this.references.length;
    addReferences(tag, attributes, this.references);
    const added = this.references.length > before ? this.references.at(-1) : undefined;
    switch (tag) {
      case "a":
        if (attributes.name) facts.anchors.push(hashOf(attributes.name));
        this.#link = added?.kind === "link" ? added : undefined;
        break;
      case "form":
        // Such a form is for a script, and its action is this very page.
        if (added?.kind === "form" && added.value.startsWith("#")) this.references.pop();
        break;
      case "input":
        if (attributes.type?.toLowerCase() === "password") facts.asksPassword = true;
        break;
      case "img":
        this.#noteImage(attributes);
        break;
      case "h1":
        this.#inFirstH1 = ++facts.h1s === 1;
        break;
      case "meta":
        if (attributes.name?.toLowerCase() === "description") facts.description ||= attributes.content ?? "";
        break;
      case "html":
        facts.language = attributes.lang ?? "";
        break;
      case "svg":
        this.#svgs++;
        break;
      case "title":
      case "script":
      case "style":
        this.#aside = tag;
    }
  }

  text(text: string): void {
    const facts = this.#facts;
    if (this.#templates > 0) return;
    if (this.#aside === "") {
      facts.content += text;
      this.#addWords(text);
    } else if (this.#aside === "style") for (const found of cssReferences(text)) this.references.push(found);
    else if (this.#aside === "title" && this.#svgs === 0) facts.title ||= text;
  }

  close(tag: string): void {
    if (tag === "template") this.#templates--;
    else if (this.#templates > 0) return;
    else if (tag === "a") this.#link = undefined;
    else if (tag === "h1") this.#inFirstH1 = false;
    else if (tag === "svg") this.#svgs--;
    else if (tag === this.#aside) this.#aside = "";
  }

  markup(): Markup {
    const facts = this.#facts;
    for (const name of ["title", "description", "heading", "language"] as const)
      facts[name] = tidy(facts[name], FACT_LENGTH);
    facts.content = digestOf(facts.content);
    if (this.#repeatedIds.size > 0) facts.repeatedIds = structuredClone([...this.#repeatedIds]);
    facts.anchors.sort((a, b) => a - b);
    return facts;
  }

  #noteId(id: string): void {
    if (this.#ids.has(id)) this.#repeatedIds.add(id);
    else this.#facts.anchors.push(hashOf(id));
    this.#ids.add(id);
  }

  #addWords(text: string): void {
    if (this.#link) this.#link.text += text;
    if (this.#inFirstH1) this.#facts.heading += text;
  }

  #noteImage({ alt, src = "", role, "aria-hidden": hidden, "aria-label": label }: Record<string, string>): void {
    const facts = this.#facts;
    facts.content += src;
    if (alt !== undefined) this.#addWords(` ${alt} `);
    else if (!label && hidden !== "true" && role !== "presentation" && role !== "none") {
      facts.noAlt ??= [0, tidy(src, 100)];
      facts.noAlt[0]++;
    }
  }
}

/** White space is left out, byte by byte, which is several times as fast as a regular expression. */
function digestOf(text: string): string {
  const bytes = Buffer.from(text);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) if ((bytes[at] as number) > 32) bytes[length++] = bytes[at] as number;
  return length === 0 ? "" : hash("sha1", bytes.subarray(0, length), "base64url").slice(0, 16);
}

/** All that an audit wants from a page, in one pass. */
export function readPage(source: Source): { markup: Markup; references: Written[] } {
  const reader = new PageReader();
  walk(source, reader);
  return { markup: reader.markup(), references: reader.references };
}
