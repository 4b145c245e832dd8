import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { folderOf, links, sound } from "../../../../test/audit.ts";
import { recordingLogger, scratch, sitemapOf } from "../../../../test/support.ts";
import { defineAudit } from "./audit.ts";
import { readBaseline } from "./baseline.ts";
import { readBefore } from "./before.ts";

const [A, B] = ["https://old.test/a,1", "https://old.test/b"];
const refuse = (warning) => expect(warning).toBeUndefined();
function fileOf(content, name = "input") {
  const path = scratch(name);
  writeFileSync(path, content);
  return path;
}

test.each([
  ["a title above the header", `Audit of "the shop, March\n\nRule,URL,detail\nx,"${A}","two\n# lines"\ny,${B},\n`],
  ["semicolons and empty rows", `\uFEFFsep=;\r\n;;\r\nurl; rule\r\n${A};x\r\n;\r\n${B};y\r\n`],
  ["UTF-16 with tabs", Buffer.from(`\uFEFFrule\turl\nx\t${A}\ny\t${B}`, "utf16le")],
  ["two exports joined", `rule,url\nx,"${A}"\nrule,url\ny,${B}\n`],
  [
    "gzipped JSON",
    gzipSync(
      JSON.stringify(
        [
          { rule: "x", url: A, from: [B] },
          { url: B, rule: "y" },
        ],
        null,
        2,
      ),
    ),
  ],
])("a baseline with %s is read", async (_, content) => {
  expect(await readBaseline(fileOf(content), refuse)).toEqual([
    { rule: "x", url: A },
    { rule: "y", url: B },
  ]);
});

test.each([
  ["a list", `Old pages\n${A}\n${B}\n`],
  ["a sitemap", gzipSync(`<?xml version="1.0"?>${sitemapOf(A, B)}`)],
  ["JSON Lines", `{"url":"${A}","status":200}\n{"url":"${B}","status":200}\n`],
  ["a table whose status is not HTTP's", `Links, 2025\nStatus,Address\nLive,"${A}"\nDraft,${B}\n`],
])("%s gives the earlier addresses", async (_, content) => {
  const pages = await readBefore(fileOf(content), refuse);
  expect(pages.map(({ url, status = 200 }) => `${status} ${url}`)).toEqual([`200 ${A}`, `200 ${B}`]);
});

test("an earlier table's statuses and flags are read as spreadsheets save them", async () => {
  const pages = await readBefore(fileOf(`URL;Status Code;Title;Indexable\n${A};404;;FALSE\n${B};;B;TRUE\n`), refuse);
  expect(pages).toMatchObject([
    { status: 404, indexable: false },
    { status: null, title: "B", indexable: true },
  ]);
});

test("a status that cannot be read is warned of", async () => {
  const warnings = [];
  const pages = await readBefore(fileOf(`url;status\n${A};4.04E+02\n${B};#N/A\n`), (line) => warnings.push(line));
  expect([pages.map(({ status }) => status), warnings]).toEqual([
    [404, undefined],
    [expect.stringMatching(/Line 3 .*#N\/A/)],
  ]);
});

test("a WARC tells what each address answered", async () => {
  const record = (path, head, body = "") => {
    const http = `HTTP/1.1 ${head}\r\nContent-Type: text/html\r\n\r\n${body}`;
    const fields = `WARC-Type: response\r\nWARC-Target-URI: <https://old.test${path}>\r\nContent-Type: application/http;msgtype=response`;
    return gzipSync(`WARC/1.0\r\n${fields}\r\nContent-Length: ${http.length}\r\n\r\n${http}\r\n\r\n`);
  };
  const records = [
    record("/robots.txt", "200 OK"),
    record("/a", "200 OK", sound("A", "", '<link rel="canonical" href="a">')),
    record("/copy", "200 OK", sound("A", "", '<link rel="canonical" href="a">')),
    record("/hidden", "200 OK", '<META NAME="ROBOTS" CONTENT="NOINDEX,follow">'),
    record("/old", "301 Moved\r\nLocation: /a"),
    record("/gone", "404 Not Found"),
  ];
  expect(await readBefore(fileOf(Buffer.concat(records)), refuse)).toMatchObject([
    { url: "https://old.test/a", title: "A", indexable: true },
    { indexable: false },
    { indexable: false },
    { status: 301, redirect: "https://old.test/a" },
    { status: 404 },
  ]);
});

test("a sitemap index is read from the files beside it", async () => {
  const index = "<sitemapindex><sitemap><loc>https://old.test/maps/1.xml</loc></sitemap></sitemapindex>";
  const path = fileOf(index, "index.xml");
  await expect(readBefore(path, () => {})).rejects.toThrow("Save https://old.test/maps/1.xml beside it");
  writeFileSync(path.replace("index.xml", "1.xml"), sitemapOf(B));
  expect(await readBefore(path, () => {})).toEqual([{ url: B }]);
});

test("redirects are written as a table, or added to a _redirects file once", async () => {
  const target = folderOf({
    "index.html": sound("Home", links("tea/", "pots/")),
    "tea/index.html": sound("Tea"),
    "pots/index.html": sound("Pots"),
  });
  const before = [
    { url: "https://old.test/p.php?id=7", title: "Tea" },
    "https://old.test/*/pots.html",
    "https://old.test/mugs",
  ];
  const written = async (redirects) => {
    await defineAudit({ target, before, redirects, logger: recordingLogger() }).start();
    return readFileSync(redirects, "utf8");
  };
  expect(await written(scratch("moves.csv"))).toMatch(
    /^from,to,status\r?\n\/\*\/pots.html,\/pots\/,301\r?\n\/p.php\?id=7,\/tea\/,301\r?\n$/,
  );
  const file = fileOf("/* /404.html 404\n", "_redirects");
  await written(file);
  expect(await written(file)).toBe("/%2A/pots.html /pots/ 301\n/p.php id=7 /tea/ 301\n/* /404.html 404\n");
});
