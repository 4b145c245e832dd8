import type { SitemapEntry } from "../entry.ts";
import { attributesOf, type Element, type Source, textOf } from "./element.ts";
import { begin, isOwn } from "./records.ts";
import { readDate } from "./values.ts";

const DATES = ["updated", "modified", "pubdate", "date", "published"];

/** An address that an item gives. Of several, the first with the lowest rank is its page. */
interface Address {
  text: string;
  source: Source;
  rank: number;
}

const RANKS = { html: 0, untyped: 1, otherType: 2, guid: 3 };

/** Reads an RSS `<item>` or an Atom `<entry>`. */
export function fromFeed(record: Element, outer: Source): SitemapEntry | undefined {
  const source = withBase(record.attributes, outer);
  const children = record.children ?? [];
  const [best] = children
    .flatMap((child) => (isOwn(child, record) && addressIn(child, source)) || [])
    .sort((a, b) => a.rank - b.rank);
  const entry = begin("page", best?.text, best?.source ?? source);
  if (!entry) return undefined;
  for (const name of DATES) {
    const date = children.find((child) => child.name === name);
    const lastmod = date && readDate(date, source);
    if (lastmod) return { ...entry, lastmod };
  }
  return entry;
}

/** Applies an element's `xml:base`, which Atom allows on any element. */
export function withBase(attributes: string, source: Source): Source {
  const base = attributesOf(attributes).get("xml:base");
  return base ? { ...source, base: URL.parse(base, URL.parse(source.base ?? "")?.href)?.href } : source;
}

function addressIn(element: Element, source: Source): Address | undefined {
  if (element.name === "guid") {
    // Even with isPermaLink="false": WordPress says so of "/?p=12", which leads to the page all the same.
    const text = textOf(element, source);
    return /^(?:https?:\/)?\//i.test(text) ? { text, source, rank: RANKS.guid } : undefined;
  }
  if (element.name !== "link") return undefined;
  const attributes = attributesOf(element.attributes, source.faults);
  const text = attributes.get("href") ?? textOf(element, source);
  if (!text || (attributes.get("rel") ?? "alternate").toLowerCase() !== "alternate") return undefined;
  const type = attributes.get("type");
  const rank = type ? (/html/i.test(type) ? RANKS.html : RANKS.otherType) : RANKS.untyped;
  return { text, source: withBase(element.attributes, source), rank };
}
