import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { times, toArray } from "../../../../test/support.ts";
import { parseSitemap } from "../index.ts";

const url = "https://site.test/sitemap.xml";
const OPEN = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">';
const urlset = (...entries) => `${OPEN}${entries.join("")}</urlset>`;
const entry = (loc, more = "") => `<url><loc>${loc}</loc>${more}</url>`;
const concat = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const TWO = urlset(entry("/a"), entry("/b"));
const LINES = "https://site.test/a\nhttps://site.test/bcd";

async function parse(input, options) {
  const warnings = [];
  const entries = await toArray(parseSitemap(input, { url, onWarning: (one) => warnings.push(one), ...options }));
  return { entries, warnings, paths: entries.map(({ loc }) => loc.replace("https://site.test", "")) };
}

async function* chunked(bytes, sizes) {
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const from = at;
    at += sizes[turn % sizes.length];
    yield bytes.subarray(from, at);
  }
}

const SOUND = [
  ["an empty sitemap", urlset(), []],
  ["comments and CDATA", urlset(`<!-- ${entry("/no")} -->`, entry("<![CDATA[ /a?b&amp;c ]]>")), ["/a?b&amp;c"]],
  ["upper case", TWO.replace(/urlset|url|loc/g, (name) => name.toUpperCase()), ["/a", "/b"]],
  ["UTF-16", Buffer.from(`\uFEFF${TWO}`, "utf16le"), ["/a", "/b"]],
  [
    "a declared encoding",
    Buffer.from(`<?xml version="1.0" encoding="latin1"?>${urlset(entry("/é"))}`, "latin1"),
    ["/%C3%A9"],
  ],
  ["a string that declares an encoding", `<?xml version="1.0" encoding="latin1"?>${urlset(entry("/é"))}`, ["/%C3%A9"]],
  ["gzip in two members", concat(gzipSync(TWO.slice(0, 70)), gzipSync(TWO.slice(70))), ["/a", "/b"]],
  ["gzip twice", gzipSync(gzipSync(TWO)), ["/a", "/b"]],
  ["text with comments and any line ends", `# <x>\r\n\r ${LINES}`, ["/a", "/bcd"]],
  ["a string with a byte order mark", `\uFEFF${LINES}`, ["/a", "/bcd"]],
  ["a space in a path", urlset(entry("/a b"), entry("na/b")), ["/a%20b", "/na/b"]],
  ["misspelt Sitemap lines", "Sitemap /a # x\nsite_map: /b\nSite map: /c\nSitemap is here", ["/a", "/b", "/c"]],
  ["a robots.txt with a cut byte order mark", concat([0xef, 0xbb], "Sitemap: /a"), ["/a"]],
  ["a robots.txt", "User-agent: *\nSITEMAP : /a # main", ["/a"]],
  [
    "RSS",
    '<rss><item><atom:link href="/no"/><link>/a</link></item><item><guid>https://site.test/b</guid></item></rss>',
    ["/a", "/b"],
  ],
  [
    "RSS whose only address is a guid that is said to be no permalink",
    '<rss><item><guid isPermaLink="false">https://site.test/?p=1</guid></item><item><guid>https://site.test/no</guid><link>/b</link></item></rss>',
    ["/?p=1", "/b"],
  ],
  [
    "Atom with a base on a link, and several alternates",
    `<feed xml:base="/x/"><entry xml:base="v1.2/"><link type="application/pdf" href="a.pdf"/>
    <link type="text/html" xml:base="en/" href="a"/></entry><entry><link type="application/pdf" href="b.pdf"/></entry></feed>`,
    ["/x/v1.2/en/a", "/x/b.pdf"],
  ],
  ["Atom", '<feed xml:base="/x/"><entry><source><link href="/no"/></source><link href="a"/></entry></feed>', ["/x/a"]],
];
test.each(SOUND)("reads %s with no warning", async (_, input, paths) => {
  expect(await parse(input)).toMatchObject({ paths, warnings: [] });
});

const DAMAGED = [
  ["junk before the root", `Notice: x<br>\n${TWO}`, ["/a", "/b"], /junk before/, false],
  ["junk after the end", `${TWO}<p>${entry("/no")}`, ["/a", "/b"], /junk after/, false],
  ["junk after the gzip stream", concat(gzipSync(TWO), "<!-- cached -->"), ["/a", "/b"], /junk after/, false],
  [
    "addresses with no loc",
    urlset("<url>\n/a?b&amp;c </url>", "<url><lastmod>2024</lastmod><![CDATA[https://site.test/b]]></url>"),
    ["/a?b&c", "/b"],
    /not in a <loc>/,
    false,
  ],
  ["bare text that is no whole address", urlset("<url>soon</url><url>/a<b/>c</url><url>/cut"), [], /missing/, true],
  ["no namespace", `<urlset>${entry("/a")}</urlset>`, ["/a"], /namespace/, false],
  ["a bare ampersand", urlset(entry("/a?b=1&copy=2")), ["/a?b=1&copy=2"], /&amp;/, false],
  ["an HTML entity", urlset(entry("/caf&eacute;")), ["/caf%C3%A9"], /HTML entity.*decoded/, false],
  ["what may be an entity", urlset(entry("/?x=1&para;b=2")), ["/?x=1%C2%B6b=2"], /HTML entity.*&para;/, false],
  ["two URLs in a loc", urlset(entry("https://e.test/a https://e.test/b"), entry("/c")), ["/c"], /several URLs/, true],
  ["two paths in a loc", urlset(entry("/a /b")), [], /not a usable/, true],
  ["half a character", urlset(entry("/\uD83D")), [], /not a usable/, true],
  ["an ambiguous date", urlset(entry("/a", "<lastmod>01/02/2024</lastmod>")), ["/a"], /01\/02\/2024/, false],
  ["an unclosed entry", urlset("<url><loc>/a</loc>", entry("/b")), ["/a", "/b"], /not closed/, false],
  ["markup in a loc", urlset(entry("/a<b>Warning</b>"), entry("/b")), ["/b"], /broken off/, true],
  [
    "what is no URL",
    urlset(...["www.site.test/a", "no url", "null", "ftp://a/", "/a\nb"].map((loc) => entry(loc))),
    [],
    /4 more/,
    true,
  ],
  ["an undeclared encoding", Buffer.from(urlset(entry("/é"), entry("/b")), "latin1"), ["/b"], /UTF-8/, true],
  ["an overlong URL", urlset(entry(`/${"a".repeat(9000)}`)), [], /8 KiB/, true],
  ["a cut", TWO.slice(0, -22), ["/a"], /broken off|cut short/, true],
  ["text in a cut gzip", gzipSync(LINES, { level: 0 }).subarray(0, -10), ["/a"], /cut short/, true],
  ["a wrong checksum", concat(gzipSync(TWO).subarray(0, -8), "12345678"), ["/a", "/b"], /checksum/, true],
  ["a second column", `${LINES}\t2024`, ["/a"], /%092024/, true],
  ["a page that shows a sitemap", `<!doctype html><pre>${TWO}</pre>`, [], /HTML page/, true],
  ["nothing", "", [], /is empty/, true],
];
test.each(DAMAGED)("warns of %s, and gives what is sound", async (_, input, paths, message, incomplete) => {
  const result = await parse(input);
  expect(result.paths).toEqual(paths);
  expect(result.warnings[0]).toEqual({ url, message: expect.stringMatching(message), incomplete });
});

test("an entity of the document's own is not passed off as a URL", async () => {
  expect((await parse(`<!DOCTYPE x [<!ENTITY base "/x">]>${urlset(entry("&base;/a"), entry("/b"))}`)).paths).toEqual([
    "/b",
  ]);
});

const PLAIN = entry("/a", "<lastmod>2024-01-31</lastmod> <changefreq>daily</changefreq><priority>1.0</priority>");
const FULL = urlset(
  entry(
    "/a",
    `<lastmod>2024-03-05</lastmod><changefreq>Daily</changefreq><priority>0,5</priority>
    <xhtml:link rel='alternate' hreflang="de" href="/de?a>b"/>
    <i:image><i:loc>/a.jpg</i:loc><i:geo_location>Köln</i:geo_location></i:image>
    <v:video><v:title>A &amp; B</v:title><v:duration>60</v:duration><v:live>no</v:live><v:tag>x</v:tag></v:video>
    <n:news><n:publication><n:name>Post</n:name></n:publication><n:publication_date>2024</n:publication_date></n:news>`,
  ),
);
test("an entry carries its fields and extensions", async () => {
  expect((await parse(FULL)).entries).toEqual([
    {
      kind: "page",
      loc: "https://site.test/a",
      lastmod: "2024-03-05T00:00:00.000Z",
      changefreq: "daily",
      priority: 0.5,
      alternates: [{ href: "https://site.test/de?a%3Eb", hreflang: "de" }],
      images: [{ loc: "https://site.test/a.jpg", geoLocation: "Köln" }],
      videos: [{ title: "A & B", duration: 60, live: false, tags: ["x"] }],
      news: { publication: { name: "Post" }, publicationDate: "2024-01-01T00:00:00.000Z" },
    },
  ]);
});

test("the size limit applies after decompression, and cuts no URL", async () => {
  const { paths, warnings } = await parse(gzipSync(`${"\n".repeat(1000)}${LINES}`), { maxBytes: 1039 });
  expect(paths).toEqual(["/a"]);
  expect(warnings[0].message).toMatch(/1039 bytes.*maxBytes/);
});

test.each(["N/A", "n.a.", "NULL", "undefined", "None", "NaN", "#", "-", "...", "TBD", "(null)", "[url]", "%s"])(
  "the placeholder %j is not taken for a relative URL",
  async (loc) => {
    expect(await parse(urlset(entry(loc)))).toMatchObject({ paths: [], warnings: [{ incomplete: true }] });
  },
);

test("strings may be cut anywhere or mixed with bytes, and are limited by their size in bytes", async () => {
  async function* stream(chunks) {
    yield* chunks;
  }
  const text = "https://site.test/😀\nhttps://site.test/b";
  const paths = ["/%F0%9F%98%80", "/b"];
  expect(await parse(stream(text.split("")))).toMatchObject({ paths, warnings: [] });
  const mixed = stream([text.slice(0, 5), Buffer.from(text.slice(5, 25)), text.slice(25)]);
  expect(await parse(mixed)).toMatchObject({ paths, warnings: [] });
  expect(await parse(text, { maxBytes: text.length })).toMatchObject({ paths: [paths[0]], warnings: [{ url }] });
});

test("a stream's error is passed on, after the whole URLs before it", async () => {
  async function* broken() {
    yield Buffer.from(LINES);
    throw new Error("reset");
  }
  const entries = parseSitemap(broken());
  expect((await entries.next()).value.loc).toBe("https://site.test/a");
  await expect(entries.next()).rejects.toThrow("reset");
});

test("wherever a file is cut, only its own URLs come out", async () => {
  for (const whole of [Buffer.from(urlset(entry("/a"), entry("/bcd"))), gzipSync(LINES, { level: 0 })]) {
    for (const length of times(whole.length)) {
      const { paths, warnings } = await parse(whole.subarray(0, length));
      expect(paths).toEqual(["/a", "/bcd"].slice(0, paths.length));
      expect(warnings).not.toEqual([]);
    }
  }
});

test("no bytes make it throw, and chunk boundaries change nothing", async () => {
  const marks = [
    "<",
    ">",
    "</",
    '="',
    "<!--",
    "-->",
    "<![CDATA[",
    "]]>",
    "&amp;",
    "\n",
    "é",
    "<url>",
    "</url>",
    "<loc>/a",
    "</loc>",
  ];
  const piece = fc.oneof(
    fc.constantFrom(...marks, OPEN, FULL, PLAIN, LINES, entry("/b")),
    fc.uint8Array({ maxLength: 8 }),
  );
  const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
  // The padding gets past the first kilobyte, which the decoder holds back to look for an encoding.
  const start = fc.constantFrom("", "\n".repeat(1024), OPEN.padEnd(1024));
  const wrap = fc.constantFrom(
    (bytes) => bytes,
    gzipSync,
    (bytes) => concat(gzipSync("").subarray(0, 10), bytes),
  );
  const property = fc.asyncProperty(
    start,
    fc.array(piece, { size: "medium" }),
    wrap,
    sizes,
    async (head, pieces, pack, cuts) => {
      const bytes = pack(concat(head, ...pieces));
      expect(await parse(chunked(bytes, cuts))).toEqual(await parse(bytes));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("every URL is spelled as the URL parser spells it", async () => {
  const unit = fc.constantFrom(..."aZ/.:?=&+,~%-_#'^|é\\", "%2E", "..");
  const property = fc.asyncProperty(fc.array(fc.string({ unit }), { minLength: 2 }), async (paths) => {
    const urls = paths.map((path) => `https://site.test/${path}`);
    expect((await parse(urls.join("\n"))).entries.map(({ loc }) => loc)).toEqual(urls.map((one) => new URL(one).href));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

const LONG = times(1000, (index) => `https://site.test/${index}\n`).join("");

test("a gzip member of several blocks is followed by the next", async () => {
  const member = gzipSync(LONG, { level: 0 });
  const { entries, warnings } = await parse(concat(member, member));
  expect([entries.length, warnings]).toEqual([2000, []]);
});

test("a reader can leave a gzip stream that has stalled", async () => {
  async function* stalled() {
    yield gzipSync(LONG, { level: 0 }).subarray(0, 10_000);
    await new Promise(() => {});
  }
  const entries = parseSitemap(stalled());
  await entries.next();
  expect(await entries.return(undefined)).toMatchObject({ done: true });
});
