import type { SitemapEntry } from "../entry.ts";
import { FREQUENCIES, MAX_LOC_LENGTH } from "../protocol.ts";
import { parseDate } from "../values/date.ts";

/** A page's URL, or an entry such as `parseSitemap` gives. A URL may be relative to `baseUrl`. */
export type EntryToWrite =
  string | URL | (Omit<SitemapEntry, "kind" | "lastmod"> & { kind?: SitemapEntry["kind"]; lastmod?: string | Date });

/** The prefixes that entries use. A streamed file declares them all, before it knows which will come. */
export const NAMESPACES = {
  xmlns: "http://www.sitemaps.org/schemas/sitemap/0.9",
  "xmlns:xhtml": "http://www.w3.org/1999/xhtml",
  "xmlns:image": "http://www.google.com/schemas/sitemap-image/1.1",
  "xmlns:video": "http://www.google.com/schemas/sitemap-video/1.1",
  "xmlns:news": "http://www.google.com/schemas/sitemap-news/0.9",
};

const ESCAPES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&apos;",
  "\r": "&#13;",
};
// XML 1.0 cannot hold these, not even as references.
const NOT_XML = /[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

export const escapeXml = (text: string): string =>
  text.replace(/[&<>"'\r]/g, (character) => ESCAPES[character] as string).replace(NOT_XML, "\uFFFD");

type Value = string | number | boolean | undefined;

/** An element for each value that is set, in the order given, which is the schema's. */
function elements(prefix: string, values: Record<string, Value | readonly string[]>): string {
  let xml = "";
  for (const [name, given] of Object.entries(values)) {
    for (const value of [given ?? []].flat()) {
      const text = typeof value === "boolean" ? (value ? "yes" : "no") : escapeXml(String(value));
      xml += `<${prefix}${name}>${text}</${prefix}${name}>`;
    }
  }
  return xml;
}

function absolute(written: string | URL, base: string): string {
  const url = String(written ?? "").trim() ? URL.parse(String(written), base) : null;
  if (url?.protocol !== "http:" && url?.protocol !== "https:")
    throw new TypeError(`"${written}" is no http or https URL`);
  if (url.username || url.password) url.username = url.password = "";
  return asUri(url.href);
}

/** The protocol asks for RFC 3986, which forbids some characters that browsers leave in a URL, and a stray `%`. */
export function asUri(href: string): string {
  // From the path on, since an IPv6 host needs its brackets.
  const path = href.indexOf("/", "https://".length);
  return href.slice(0, path) + href.slice(path).replace(/[[\]|^{}`\\]|%(?![\da-f]{2})/gi, encodeURIComponent);
}

function w3cDate(given: string | Date | undefined): string | undefined {
  if (given === undefined || given === null) return undefined;
  const date = parseDate(typeof given === "string" ? given : (given.toJSON?.() ?? ""));
  if (!date) throw new TypeError(`"${given}" is not a date, such as 2025-06-30`);
  return given === date.slice(0, 10) ? given : date;
}

function extensions(
  { alternates, images, videos, news }: Partial<Omit<SitemapEntry, "lastmod">>,
  base: string,
): string {
  const url = (written: string | undefined): string | undefined => written && absolute(written, base);
  let xml = "";
  for (const { href, hreflang } of alternates ?? []) {
    const language = hreflang ? ` hreflang="${escapeXml(hreflang)}"` : "";
    xml += `<xhtml:link rel="alternate"${language} href="${escapeXml(absolute(href, base))}"/>`;
  }
  for (const { loc, caption, geoLocation, title, license } of images ?? []) {
    const values = { loc: absolute(loc, base), caption, geo_location: geoLocation, title, license };
    xml += `<image:image>${elements("image:", values)}</image:image>`;
  }
  for (const video of videos ?? []) {
    const values = {
      thumbnail_loc: url(video.thumbnailLoc),
      title: video.title,
      description: video.description,
      content_loc: url(video.contentLoc),
      player_loc: url(video.playerLoc),
      duration: video.duration,
      expiration_date: w3cDate(video.expirationDate),
      rating: video.rating,
      view_count: video.viewCount,
      publication_date: w3cDate(video.publicationDate),
      tag: video.tags,
      category: video.category,
      family_friendly: video.familyFriendly,
      requires_subscription: video.requiresSubscription,
      uploader: video.uploader,
      live: video.live,
    };
    xml += `<video:video>${elements("video:", values)}</video:video>`;
  }
  if (!news) return xml;
  const { publication, genres, publicationDate, title, keywords, stockTickers } = news;
  const paper = publication && elements("news:", { name: publication.name, language: publication.language });
  const values = { genres, publication_date: w3cDate(publicationDate), title, keywords, stock_tickers: stockTickers };
  return `${xml}<news:news>${paper ? `<news:publication>${paper}</news:publication>` : ""}${elements("news:", values)}</news:news>`;
}

/** One `<url>`, on a line. Throws if the protocol does not allow the entry. */
export function entryXml(given: EntryToWrite, base: string): string {
  const entry = typeof given === "string" || "href" in given ? { loc: String(given) } : given;
  const { kind, changefreq, priority } = entry;
  const loc = absolute(entry.loc, base);
  if (kind === "sitemap") throw new TypeError(`${loc} is a sitemap, not a page`);
  if (loc.length > MAX_LOC_LENGTH)
    throw new TypeError(`${loc.slice(0, 100)}… is over ${MAX_LOC_LENGTH} characters long`);
  if (changefreq && !FREQUENCIES.includes(changefreq))
    throw new TypeError(`the changefreq "${changefreq}" is none of ${FREQUENCIES.join(", ")}`);
  if (!((priority ?? 0) >= 0 && (priority ?? 0) <= 1))
    throw new TypeError(`the priority ${priority} is not from 0 to 1`);
  // Rounded, since JavaScript writes a tiny number with an exponent, which a schema's decimal may not have.
  const rounded = typeof priority === "number" ? Number(priority.toFixed(6)) : priority;
  const fields = elements("", {
    loc,
    lastmod: w3cDate(entry.lastmod),
    changefreq: changefreq || undefined,
    priority: rounded,
  });
  return `<url>${fields}${extensions(entry, base)}</url>\n`;
}
