import { pdfOf, sampleDocument } from "../../../../test/documents.ts";
import { mayBeDocument, readDocument } from "../index.ts";

const PDF = pdfOf("Kettles", "They boil water.");
const read = (path, body, type, options) =>
  readDocument(
    { url: `https://site.test/${path}`, body: Buffer.from(body), headers: { "content-type": type } },
    options,
  );

test.each(["docx", "odt", "rtf", "epub", "pptx"])("a %s file is known by its bytes", async (extension) => {
  const { title, markdown } = await read("get?id=1", sampleDocument(`guide.${extension}`), "application/octet-stream");
  expect(title).toBe("Brewing guide");
  expect(markdown).toContain("for **two** minutes, as [the shop](https://shop.test/tea) says. See Prices.\n");
  expect(markdown).toContain("| Sencha | 12 |");
  expect(markdown).not.toContain("<a");
});

test("a document with no heading has its file's name as its title", async () => {
  const headers = { "content-disposition": "attachment; filename*=UTF-8''Pre%C3%A7os.xlsx" };
  expect(await readDocument({ url: "https://site.test/get.php", headers, body: sampleDocument("sheet.xlsx") })).toEqual(
    {
      title: "Preços.xlsx",
      markdown: "| Tea | Price |\n| --- | --- |\n| Sencha | 12 |",
    },
  );
});

test.each(["application/pdf", "Application/X-PDF; x=1", "text/html", "text/plain", undefined])(
  "a PDF sent as %s",
  async (type) =>
    expect(await read("a", PDF, type)).toEqual({
      title: "Kettles",
      markdown: expect.stringMatching(/^# Kettles\n\nThey boil water/),
    }),
);

test.each([
  ["notes", "# A *b*\r\n<c>\r\n\r\nif x:\r\n    y\x1b", undefined, "\\# A \\*b\\*  \n\\<c>\n\n```\nif x:\n    y\n```"],
  ["a.txt", Buffer.from("Caf\xe9", "latin1"), "text/plain; charset=windows-1252", "Café"],
  ["a.txt", Buffer.from("\uFEFFTea", "utf16le"), "text/plain", "Tea"],
  ["A.MD", "\uFEFF# A *b*\r\n", "text/plain", "# A *b*"],
  ["a.md", "<p>Logo</p>\n\n# A", undefined, "<p>Logo</p>\n\n# A"],
  ["a.txt", "", "text/plain", ""],
])("the text file %s is read as it was saved: %j", async (path, body, type, markdown) =>
  expect((await read(path, body, type)).markdown).toBe(markdown),
);

test("front matter gives the title, and is no part of the text", async () =>
  expect(await read("a.md", '---\ntitle: "Tea: a guide"\n---\n\n# Pots')).toEqual({
    title: "Tea: a guide",
    markdown: "# Pots",
  }));

test.each([
  ["a.md", "<h1>A page about a file</h1>", "text/html"],
  ["a", "<h1>A page</h1>", undefined],
  ["a", '{"a": 1}', undefined],
  ["a.js", "let a", undefined],
  ["a", "\x89PNG\r\n\x1a\n", "text/plain"],
  ["a", sampleDocument("archive.zip"), "application/zip"],
])("%s is no document: %#", async (path, body, type) => expect(await read(path, body, type)).toBeUndefined());

test.each([
  ["CRAWL_ENCRYPTED_DOCUMENT", /needs a password/, sampleDocument("locked.pdf")],
  ["CRAWL_SCANNED_DOCUMENT", /needs OCR/, pdfOf("", "")],
  ["CRAWL_DAMAGED_DOCUMENT", /is damaged/, PDF.subarray(0, 1000)],
  ["CRAWL_DAMAGED_DOCUMENT", /web page came in place/, "<!DOCTYPE html><title>Log in</title>"],
])("%s fails alone, with its reason", async (code, message, body) => {
  const [bad, good] = await Promise.allSettled([read("a.pdf", body), read("b.pdf", PDF)]);
  expect([bad.reason.code, bad.reason.message, good.value.title]).toEqual([
    code,
    expect.stringMatching(message),
    "Kettles",
  ]);
});

test("links: false leaves the words of links, and code as it is", async () => {
  const code = "`[a](b)` \\[c](d) x[0][1]\n\n- ```\n  [e](f)\n\n  ![g](h)\n  ```";
  const body = `[![CI](i.svg)](/ci)[One](/a_(b) "T") [two][R] [r] <a href="/c">three</a><img src="d">\n\n${code}\n\n[r]: /r\n`;
  expect((await read("a.md", body, undefined, { links: false })).markdown).toBe(`One two r three\n\n${code}`);
});

test("a type of one's own is found by its media type or its extension", async () => {
  const types = { "text/calendar": { extensions: [".ics"], read: (page) => ({ markdown: `# ${page.text()}` }) } };
  const tasting = { title: "Tasting", markdown: "# Tasting" };
  expect(await read("a", "Tasting", "text/calendar", { types })).toEqual(tasting);
  expect(await read("a.ICS", "Tasting", "text/plain", { types })).toEqual(tasting);
  const links = ["a.ics", "a.PDF?v=2", "a.docx;id=1", "a.zip", "a", "pdf"];
  expect(links.filter((path) => mayBeDocument({ url: `https://site.test/${path}` }, types))).toEqual(links.slice(0, 3));
});
