import type { SitemapEntry } from "../entry.ts";
import { FREQUENCIES, W3C_DATE } from "../protocol.ts";
import { type Element, type Source, textOf } from "./element.ts";
import { addExtension } from "./extensions.ts";
import { readDate, readPriority, readText, toUrl } from "./values.ts";

/** Whether `child` has no namespace prefix, or its parent's, unlike an `<image:loc>` or an `<atom:link>`. */
export function isOwn(child: Element, parent: Element): boolean {
  const prefix = child.tag.length - child.name.length;
  return prefix === 0 || parent.tag.startsWith(child.tag.slice(0, prefix));
}

/** Begins an entry with its URL, or notes why it cannot. */
export function begin(kind: SitemapEntry["kind"], text: string | undefined, source: Source): SitemapEntry | undefined {
  if (!text) source.faults.lose("has an entry whose URL is missing or broken off, which was left out");
  const loc = text && toUrl(text, source, true);
  return loc ? { kind, loc } : undefined;
}

/** Some generators write the address straight into the entry. */
function bareAddress(record: Element, source: Source): string | undefined {
  const text = textOf(record, source);
  if (!/^(?:https?:\/)?\/\S*$/i.test(text)) return undefined;
  source.faults.note("has an entry whose URL is not in a <loc>, but was read", text);
  return text;
}

const IS_W3C_DATE = new RegExp(`^${W3C_DATE}$`);

/** Notes a value that was understood, though the protocol spells it otherwise. */
function checkSpelling({ text }: Element, isSound: (text: string) => boolean, fault: string, source: Source): void {
  if (!isSound(text.trim())) source.faults.tolerate(fault, text.trim());
}

const isW3cDate = (text: string): boolean => IS_W3C_DATE.test(text);
const isFrequency = (text: string): boolean => FREQUENCIES.includes(text);
const isDecimal = (text: string): boolean => /^[\d.]+$/.test(text);
const isAbsolute = (text: string): boolean => /^https?:\/\//i.test(text);

/** Reads a `<url>` or a `<sitemap>`. */
export function fromSitemap(record: Element, source: Source): SitemapEntry | undefined {
  const children = record.children ?? [];
  const loc = children.find((child) => child.name === "loc" && isOwn(child, record));
  const entry = begin(
    record.name === "url" ? "page" : "sitemap",
    loc ? textOf(loc, source) : bareAddress(record, source),
    source,
  );
  if (!entry) return undefined;
  if (loc) checkSpelling(loc, isAbsolute, "lists a relative URL", source);
  for (const child of children) {
    if (child === loc) continue;
    if (child.name === "lastmod") {
      const lastmod = readDate(child, source);
      if (!lastmod) continue;
      entry.lastmod = lastmod;
      checkSpelling(child, isW3cDate, "has a lastmod that is not a W3C date, or a time with no zone", source);
    } else if (child.name === "changefreq") {
      const changefreq = readText(child, source);
      if (!changefreq) continue;
      entry.changefreq = changefreq.toLowerCase();
      checkSpelling(child, isFrequency, "has an unknown changefreq", source);
    } else if (child.name === "priority") {
      const priority = readPriority(child, source);
      if (priority === undefined) continue;
      entry.priority = priority;
      checkSpelling(child, isDecimal, "has a priority that is not written like 0.5", source);
    } else if (child.name === "loc" && isOwn(child, record)) {
      source.faults.lose("has a second <loc> in one entry, which was left out", child.text.trim());
    } else addExtension(entry, child, source);
  }
  return entry;
}
