import { writeFileSync } from "node:fs";
import { pdfOf, sampleDocument } from "../../../../test/documents.ts";
import { html, pathsOf, recordingLogger, scratch, serve, times } from "../../../../test/support.ts";
import { defineSite, scrape } from "../index.ts";

const typed = (type, body) => ({ headers: { "content-type": type }, body });
const pdf = (...text) => typed("application/pdf", pdfOf(...text));
const byPath = (items) => Object.fromEntries(items.map((item) => [pathsOf([item])[0], item]));

async function crawl({ origin }, options) {
  const logger = recordingLogger();
  const result = await defineSite({ urls: origin, from: "links", logger, handleSignals: false, ...options }).start();
  return { ...result, items: [...result.items], warnings: logger.warnings };
}

const serveLibrary = () =>
  serve({
    "/": html(
      "Home",
      "/a.pdf#page=2",
      "/get",
      "/notes.txt",
      "/cut.pdf",
      "/film.mkv",
      "/logo.png",
      "http://other.invalid/b.pdf",
    ),
    "/a.pdf": pdf("Kettles", "They boil."),
    "/get": typed("application/octet-stream", pdfOf("Pots", "They pour.")),
    "/notes.txt": typed("text/plain", "Keep tins shut."),
    "/cut.pdf": typed("application/pdf", "%PDF-1.4"),
    "/film.mkv": typed("application/octet-stream", Buffer.alloc(2_000_000)),
  });

test("documents in scope are pages, one that cannot be read fails alone, and other files are not downloaded", async () => {
  const site = await serveLibrary();
  const { items, warnings, stats } = await crawl(site, { documents: true, maxBytes: 1_000_000 });
  expect(byPath(items)).toEqual({
    "/": expect.objectContaining({ title: "Home" }),
    "/a.pdf": expect.objectContaining({ title: "Kettles", markdown: expect.stringContaining("They boil."), depth: 1 }),
    "/get": expect.objectContaining({ title: "Pots" }),
    "/notes.txt": expect.objectContaining({ title: "notes.txt", markdown: "Keep tins shut." }),
    "/film.mkv": expect.objectContaining({ markdown: null }),
  });
  expect(warnings).toEqual([expect.stringMatching(/cut\.pdf failed: The document is damaged.*\)$/)]);
  expect([site.hitsOn("/get").length, stats.skipped, stats.counts ?? {}]).toEqual([
    1,
    { extension: 1, offsite: 1 },
    {},
  ]);
});

test("without the option they are counted, and what a cache kept of them then is not replayed for it", async () => {
  const [site, cacheDir] = [await serveLibrary(), scratch("cache")];
  const { stats } = await crawl(site, { markdown: true, cacheDir });
  expect(stats.counts).toEqual({ "Documents passed over (--documents reads them)": 4 });
  expect(byPath((await crawl(site, { documents: true, cacheDir })).items)["/get"].title).toBe("Pots");
});

test("a document may be larger than a page, unless maxBytes says otherwise", async () => {
  const site = await serve({ "/": html("Home", "/a.pdf"), "/a.pdf": pdf("Atlas", "Maps.", 34_000_000) });
  expect(byPath((await crawl(site, { documents: true })).items)["/a.pdf"].title).toBe("Atlas");
  expect((await crawl(site, { documents: true, maxBytes: 1e6 })).warnings).toEqual([
    expect.stringMatching(/a\.pdf.*size limit/),
  ]);
});

test("a plugin's type of document is followed and read", async () => {
  const read = (page) => ({ title: "Script", markdown: `${page.request.depth} ${page.text()}` });
  const plugins = [{ name: "python", provides: { documents: { "text/x-python": { extensions: [".py"], read } } } }];
  const site = await serve({ "/": html("Home", "/a.py"), "/a.py": typed("text/plain", "pass") });
  expect(byPath((await crawl(site, { documents: true, plugins })).items)["/a.py"].markdown).toBe("1 pass");
});

test("a folder's documents are read too", async () => {
  const folder = scratch();
  writeFileSync(`${folder}/index.html`, html("Home", "a.pdf"));
  writeFileSync(`${folder}/a.pdf`, pdfOf("Kettles", "They boil."));
  expect(byPath((await crawl({ origin: folder }, { documents: true })).items)["/a.pdf"].title).toBe("Kettles");
});

test("scrape reads a document without being asked, fetched or in hand", async () => {
  const { origin } = await serveLibrary();
  expect(await scrape(`${origin}/get`)).toMatchObject([
    { title: "Pots", markdown: expect.stringContaining("They pour.") },
  ]);
  await expect(scrape(`${origin}/cut.pdf`)).rejects.toThrow(/is damaged/);
  const [{ markdown }] = await scrape({ url: "file:///a", body: sampleDocument("guide.docx") }, { links: false });
  expect(markdown).toContain("as the shop says");
  expect((await scrape(origin))[0].markdown).toBeUndefined();
});

describe("chunks", () => {
  const manual = (water) =>
    `<title>Manual</title><main><h1>Tea</h1><h2 id="water">Water</h2><p>${water}</p><h2 id="leaf">Leaf</h2>
    ${times(3, (n) => `<p>Leaf ${n} is <a href="#water">green</a>.</p>`).join("")}</main>`;

  test("have their page's title and fields, their trail and their anchor", async () => {
    const { items } = await crawl(await serve({ "/": manual("Soft.") }), {
      chunks: 50,
      links: false,
      fields: { name: "h1" },
    });
    expect(Object.keys(items[0])).toEqual(["url", "id", "title", "name", "headings", "anchor", "markdown"]);
    expect(items.map(({ url, id, ...rest }) => Object.values(rest))).toEqual([
      ["Manual", "Tea", ["Tea", "Water"], "water", "# Tea\n\n## Water\n\nSoft."],
      ["Manual", "Tea", ["Tea", "Leaf"], "leaf", "## Leaf\n\nLeaf 0 is green.\n\nLeaf 1 is green."],
      ["Manual", "Tea", ["Tea", "Leaf"], "leaf", "Leaf 2 is green."],
    ]);
  });

  test("are the items that an incremental crawl tracks", async () => {
    const site = await serve({ "/": manual("The first of two paragraphs.<p>The second of the two paragraphs.") });
    const options = { chunks: 50, links: false, incremental: true, stateDir: scratch("state") };
    const { items: before } = await crawl(site, options);
    site.routes["/"] = manual("Hard.");
    const { items } = await crawl(site, options);
    const changes = Object.fromEntries(items.map(({ id, change }) => [change, id]));
    const idOf = (words) => before.find(({ markdown }) => markdown.includes(words)).id;
    expect([items.length, changes]).toEqual([2, { changed: idOf("first"), gone: idOf("second") }]);
  });

  test.each([
    [{ incremental: true, output: "site.md" }, /Write --snapshot site.md/],
    [{ chunks: 500, incremental: true, output: "docs/" }, /docs\/ holds whole pages/],
    [{ chunks: 5 }, /--chunks.*20 or more/],
    [{ chunks: 500, each: "li" }, /--chunks .* cannot be used with --each/],
    [{ chunks: 500, fields: { id: "h1" } }, /already has "id"/],
  ])("are refused with %j", (options, message) =>
    expect(crawl({ origin: "http://127.0.0.1:1" }, options)).rejects.toThrow(message),
  );
});
