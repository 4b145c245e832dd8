import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { DOMParser, onWarningStopParsing } from "@xmldom/xmldom";
import { scratch, times, toArray } from "../../../../test/support.ts";
import { parseSitemap, writeSitemaps } from "../index.ts";

const baseUrl = "https://site.test/maps";
const SITEMAP = "http://www.sitemaps.org/schemas/sitemap/0.9";
const textOf = (dir, name = "sitemap.xml") => readFileSync(join(dir, name), "utf8");
const strictly = (xml) => new DOMParser({ onError: onWarningStopParsing }).parseFromString(xml, "text/xml");
const textsIn = (xml, namespace, name) =>
  Array.from(strictly(xml).getElementsByTagNameNS(namespace, name), (element) => element.textContent);

const DAY = "2024-03-05T10:00:00.000Z";
const FULL = {
  kind: "page",
  loc: "https://site.test/a?b=1&c=%3C",
  lastmod: DAY,
  changefreq: "daily",
  priority: 0,
  alternates: [{ href: "https://site.test/de?a&b", hreflang: "de" }, { href: "https://m.site.test/" }],
  images: [{ loc: "https://site.test/a.jpg", title: "]]> <b>", caption: "\"'", geoLocation: "Köln", license: "CC" }],
  videos: [
    {
      title: "😀",
      description: "a\r\nb",
      thumbnailLoc: "https://site.test/t.jpg",
      contentLoc: "https://site.test/v.mp4",
      playerLoc: "https://site.test/play",
      duration: 60,
      rating: 4.5,
      viewCount: 0,
      publicationDate: DAY,
      expirationDate: DAY,
      familyFriendly: true,
      requiresSubscription: false,
      live: false,
      uploader: "U",
      category: "C",
      tags: ["x", "y"],
    },
  ],
  news: {
    title: "T",
    publication: { name: "Post", language: "en" },
    publicationDate: DAY,
    keywords: "k",
    genres: "Blog",
    stockTickers: "X:Y",
  },
};

test("every field reads back the same, and another XML reader finds it in its namespace", async () => {
  const dir = scratch("new/folder");
  expect(await writeSitemaps([FULL], dir, { baseUrl })).toEqual({ files: [join(dir, "sitemap.xml")], urls: 1 });
  const xml = textOf(dir);
  expect(await toArray(parseSitemap(xml))).toEqual([FULL]);
  expect(textsIn(xml, SITEMAP, "loc")).toEqual([FULL.loc]);
  expect(textsIn(xml, "http://www.google.com/schemas/sitemap-image/1.1", "title")).toEqual(["]]> <b>"]);
  expect(textsIn(xml, "http://www.google.com/schemas/sitemap-video/1.1", "description")).toEqual(["a\r\nb"]);
  expect(textsIn(xml, "http://www.google.com/schemas/sitemap-news/0.9", "name")).toEqual(["Post"]);
  expect(textsIn(xml, "http://www.w3.org/1999/xhtml", "link")).toHaveLength(2);
});

test("URLs and dates are taken as people have them, and what XML cannot hold is replaced", async () => {
  const dir = scratch();
  const entries = [
    "/café",
    new URL("https://me:secret@site.test/b"),
    { loc: "c", lastmod: new Date(DAY), priority: 1e-9 },
    { loc: "/d", lastmod: "2024-03-05", news: { title: "a\0\uD800" } },
  ];
  await writeSitemaps(entries, dir, { baseUrl });
  const [locs, dates, priorities] = ["loc", "lastmod", "priority"].map((name) =>
    textsIn(textOf(dir).replaceAll("\uFFFD", "?"), SITEMAP, name),
  );
  expect(locs).toEqual(["/caf%C3%A9", "/b", "/maps/c", "/d"].map((path) => `https://site.test${path}`));
  expect([dates, priorities]).toEqual([[DAY, "2024-03-05"], ["0"]]);
  expect(textOf(dir)).toContain(">a\uFFFD\uFFFD<");
});

test("past 50,000 URLs it is an index, whose parts go when they are no longer needed", async () => {
  const dir = scratch();
  writeFileSync(join(dir, "sitemap-1.xml"), "not ours");
  await writeSitemaps(times(50_001, String), dir, { baseUrl, gzip: true });
  const parts = ["sitemap-part-1.xml.gz", "sitemap-part-2.xml.gz"];
  expect(textsIn(textOf(dir), SITEMAP, "loc")).toEqual(parts.map((name) => `${baseUrl}/${name}`));
  const last = gunzipSync(readFileSync(join(dir, parts[1]))).toString();
  expect(textsIn(last, SITEMAP, "loc")).toEqual([`${baseUrl}/50000`]);
  await writeSitemaps(["/a"], dir, { baseUrl });
  expect(readdirSync(dir).sort()).toEqual(["sitemap-1.xml", "sitemap.xml"]);
}, 60_000);

test("the drafts of a killed process are removed, unlike those of one that may still be writing", async () => {
  const dir = scratch();
  for (const name of [".sitemap-draft-killed", ".sitemap-draft-living"]) mkdirSync(join(dir, name));
  utimesSync(join(dir, ".sitemap-draft-killed"), 0, 0);
  await writeSitemaps(["/a"], dir, { baseUrl });
  expect(readdirSync(dir).sort()).toEqual([".sitemap-draft-living", "sitemap.xml"]);
});

test("a part is cut by its size in bytes", async () => {
  const dir = scratch();
  const entries = times(18, (n) => ({ loc: `/${n}`, news: { title: "€".repeat(1e6) } }));
  const { files } = await writeSitemaps(entries, dir, { baseUrl });
  expect(files.slice(1).map((file) => Math.round(statSync(file).size / 1e6))).toEqual([48, 6]);
}, 60_000);

test.each([
  [{ loc: "mailto:a@b" }, /no http or https URL/],
  [{}, /no http or https URL/],
  [`/${"a".repeat(2048)}`, /over 2047 characters/],
  [{ loc: "/a", kind: "sitemap" }, /not a page/],
  [{ loc: "/a", lastmod: "2024-02-30" }, /not a date/],
  [{ loc: "/a", lastmod: new Date(Number.NaN) }, /not a date/],
  [{ loc: "/a", changefreq: "often" }, /changefreq/],
  [{ loc: "/a", priority: 2 }, /priority/],
])("invalid entry %# is named, and the earlier sitemap stays", async (entry, message) => {
  const dir = scratch();
  writeFileSync(join(dir, "sitemap.xml"), "earlier");
  const error = await writeSitemaps(["/ok", entry], dir, { baseUrl }).catch((thrown) => thrown);
  expect(error.message).toMatch(/entry 2 /);
  expect(error.message).toMatch(message);
  expect([readdirSync(dir), textOf(dir)]).toEqual([["sitemap.xml"], "earlier"]);
});

test("it needs to know where it will be served", async () => {
  await expect(writeSitemaps([], scratch(), { baseUrl: "site.test" })).rejects.toThrow(/baseUrl/);
});

test("characters that RFC 3986 forbids are percent-encoded, except in an IPv6 host", async () => {
  const dir = scratch();
  const entry = { loc: "/a[1]|^/100%?f[0]={x}`\\&ok=%5B", images: [{ loc: "/a|b.png" }] };
  await writeSitemaps([entry], dir, { baseUrl: "http://[::1]/" });
  expect(textsIn(textOf(dir), "*", "loc")).toEqual([
    "http://[::1]/a%5B1%5D%7C%5E/100%25?f%5B0%5D=%7Bx%7D%60%5C&ok=%5B",
    "http://[::1]/a%7Cb.png",
  ]);
});
