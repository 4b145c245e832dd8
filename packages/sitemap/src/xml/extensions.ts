import type { Alternate, SitemapEntry, SitemapImage, SitemapNews, SitemapVideo } from "../entry.ts";
import { attributesOf, copy, type Element, type Source } from "./element.ts";
import { type Read, readDate, readFlag, readNumber, readText, readUrl, toUrl } from "./values.ts";

/** Reads a group of elements. Each property comes from the element of that name in snake case. */
function group<T>(fields: { [Key in keyof T]?: Read<T[Key]> }): (parent: Element, source: Source) => Partial<T> {
  const keys = Object.keys(fields) as (keyof T & string)[];
  const byName = new Map(keys.map((key) => [key.replace(/[A-Z]/g, "_$&").toLowerCase(), key]));
  return (parent, source) => {
    const values: Partial<T> = {};
    for (const child of parent.children ?? []) {
      const key = byName.get(child.name);
      const value = key && fields[key]?.(child, source);
      if (key && value !== undefined) values[key] ??= value as T[typeof key];
    }
    return values;
  };
}

const readImage = group<SitemapImage>({
  loc: readUrl,
  title: readText,
  caption: readText,
  geoLocation: readText,
  license: readText,
});

const readVideo = group<SitemapVideo>({
  title: readText,
  description: readText,
  thumbnailLoc: readUrl,
  contentLoc: readUrl,
  playerLoc: readUrl,
  duration: readNumber,
  rating: readNumber,
  viewCount: readNumber,
  publicationDate: readDate,
  expirationDate: readDate,
  familyFriendly: readFlag,
  requiresSubscription: readFlag,
  live: readFlag,
  uploader: readText,
  category: readText,
});

const readNews = group<SitemapNews>({
  title: readText,
  publication: group<{ name: string; language: string }>({ name: readText, language: readText }),
  publicationDate: readDate,
  keywords: readText,
  genres: readText,
  stockTickers: readText,
});

function readAlternate(link: Element, source: Source): Alternate | undefined {
  const attributes = attributesOf(link.attributes, source.faults);
  if (!/\balternate\b/i.test(attributes.get("rel") ?? "alternate")) return undefined;
  const href = toUrl(attributes.get("href") ?? "", source);
  const hreflang = attributes.get("hreflang");
  if (!href) return undefined;
  return hreflang ? { href, hreflang: copy(hreflang) } : { href };
}

/** Adds an alternate, image, video or news element to its entry. Prefixes and namespaces vary, so names decide. */
export function addExtension(entry: SitemapEntry, element: Element, source: Source): void {
  if (element.name === "link") {
    const alternate = readAlternate(element, source);
    if (alternate) entry.alternates = append(entry.alternates, alternate);
  } else if (element.name === "image") {
    const { loc, ...rest } = readImage(element, source);
    if (loc) entry.images = append(entry.images, { loc, ...rest });
  } else if (element.name === "video") {
    const video = readVideo(element, source);
    const tags = element.children?.flatMap((child) => (child.name === "tag" && readText(child, source)) || []);
    entry.videos = append(entry.videos, tags?.length ? { ...video, tags } : video);
  } else if (element.name === "news") {
    entry.news = readNews(element, source);
  }
}

function append<T>(list: T[] = [], value: T): T[] {
  list.push(value);
  return list;
}
