import type { SitemapEntry } from "../entry.ts";
import { attributesOf, type Element, type Source, textOf } from "./element.ts";
import { addExtension } from "./extensions.ts";
import { readDate, readPriority, readText, toUrl } from "./values.ts";

/** Whether `child` is in its parent's vocabulary, unlike an `<image:loc>` or an `<atom:link>`. */
function isOwn(child: Element, parent: Element): boolean {
  const prefix = child.tag.length - child.name.length;
  return prefix === 0 || parent.tag.startsWith(child.tag.slice(0, prefix));
}

function begin(kind: SitemapEntry["kind"], text: string | undefined, source: Source): SitemapEntry | undefined {
  if (!text) source.faults.lose("has an entry whose URL is missing or broken off, which was left out");
  const loc = text && toUrl(text, source, true);
  return loc ? { kind, loc } : undefined;
}

/** Reads a `<url>` or a `<sitemap>`. */
export function fromSitemap(record: Element, source: Source): SitemapEntry | undefined {
  const children = record.children ?? [];
  const loc = children.find((child) => child.name === "loc" && isOwn(child, record));
  const entry = begin(record.name === "url" ? "page" : "sitemap", loc && textOf(loc, source), source);
  if (!entry) return undefined;
  for (const child of children) {
    if (child === loc) continue;
    if (child.name === "lastmod") {
      const lastmod = readDate(child, source);
      if (lastmod) entry.lastmod = lastmod;
    } else if (child.name === "changefreq") {
      const changefreq = readText(child, source);
      if (changefreq) entry.changefreq = changefreq.toLowerCase();
    } else if (child.name === "priority") {
      const priority = readPriority(child, source);
      if (priority !== undefined) entry.priority = priority;
    } else if (child.name === "loc" && isOwn(child, record)) {
      source.faults.lose("has a second <loc> in one entry, which was left out", child.text.trim());
    } else addExtension(entry, child, source);
  }
  return entry;
}

const FEED_DATES = ["updated", "modified", "pubdate", "date", "published"];

/** Reads an RSS `<item>` or an Atom `<entry>`. */
export function fromFeed(record: Element, outer: Source): SitemapEntry | undefined {
  const source = withBase(record.attributes, outer);
  const children = record.children ?? [];
  const own = children.filter((child) => isOwn(child, record));
  const links = own.filter(({ name }) => name === "link").map((link) => feedLink(link, source));
  const permalinks = own.filter(({ name }) => name === "guid").map((guid) => permalink(guid, source));
  const entry = begin("page", [...links, ...permalinks].find(Boolean), source);
  if (!entry) return undefined;
  for (const name of FEED_DATES) {
    const date = children.find((child) => child.name === name);
    const lastmod = date && readDate(date, source);
    if (lastmod) return { ...entry, lastmod };
  }
  return entry;
}

/** Applies an element's `xml:base`, which Atom allows. */
export function withBase(attributes: string, source: Source): Source {
  const base = attributesOf(attributes).get("xml:base");
  return base ? { ...source, base: toUrl(base, source) } : source;
}

function feedLink(link: Element, source: Source): string | undefined {
  const attributes = attributesOf(link.attributes, source.faults);
  if ((attributes.get("rel") ?? "alternate").toLowerCase() !== "alternate") return undefined;
  return attributes.get("href") ?? textOf(link, source);
}

function permalink(guid: Element, source: Source): string | undefined {
  const text = textOf(guid, source);
  const denied = attributesOf(guid.attributes).get("ispermalink")?.toLowerCase() === "false";
  return !denied && /^https?:/i.test(text) ? text : undefined;
}
