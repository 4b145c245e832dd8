import { writeFileSync } from "node:fs";
import { BIN, crawl, node } from "../../../../test/command.ts";
import { html, pathsOf, scratch, serve } from "../../../../test/support.ts";
import { parseAddress } from "../address.ts";
import { readUrlList } from "./url-list.ts";

test.each([
  ["Example.test", "https://example.test/"],
  [" www.example.test/a?b ", "https://www.example.test/a?b"],
  ["HTTP://bücher.test", "http://xn--bcher-kva.test/"],
  ["localhost:3000/a", "http://localhost:3000/a"],
  ["127.0.0.1", "http://127.0.0.1/"],
  ["example.test:8443", "https://example.test:8443/"],
  ...["sitmap", "sitemap.xml", "./a.b", "19.99", "me@example.test", "ftp://example.test"].map((text) => [
    text,
    undefined,
  ]),
])("%j is read as %s", (text, url) => expect(parseAddress(text)).toBe(url));

async function read(content, name = "urls.txt") {
  const [path, warnings] = [scratch(name), []];
  writeFileSync(path, content);
  return { urls: await readUrlList(path, (warning) => warnings.push(warning)), warnings };
}

const [A, B] = ["https://a.test/x,y", "https://b.test/"];
test.each([
  ["a plain list", `${A}\n${B}`],
  ["a BOM, CRLF, comments and padding", `\uFEFF# mine\r\n\r\n  ${A}\u200B \r\nb.test\r\n\r\n`],
  ["UTF-16 with tabs", Buffer.from(`\uFEFFName\tURL\r\nA\t${A}\r\nB\t${B}\r\n`, "utf16le")],
  ["a quoted column with a heading", `url\r"${A}"\r"${B}"\r`],
  [
    "a table with a title and empty rows",
    `My pages,,\n,,\nimage,URL,price\nhttps://i.test/1,"${A}",1.50\nhttps://i.test/2,${B},2\n`,
  ],
  ["semicolons", `sep=;\nAddress;Note\n${A};"two\nlines"\n${B};x\n`],
  ["a table with no heading", `"${A}",1\n${B},2\n`, "urls.csv"],
])("%s gives the same addresses", async (_, content, name = undefined) => {
  expect(await read(content, name)).toEqual({ urls: [A, B], warnings: [] });
});

test("a line that cannot be read is named", async () => {
  expect((await read(`${A}\nTotal: 1\n`)).warnings).toEqual([expect.stringMatching(/Line 2 .*Total: 1/)]);
  await expect(read(Buffer.from("https://a.test/caf\xE9", "latin1"))).rejects.toThrow(/Line 1 .*not UTF-8/);
  await expect(read("PK\x03\x04\0\0")).rejects.toThrow(/not text/);
});

test("addresses may come on stdin, with no scheme", async () => {
  const host = (await serve({ "*": html("", "/other") })).origin.slice("http://".length);
  const run = await node([BIN, "--from", "links", "--depth", 0], { input: `${host}/a\n${host}/b\n` });
  expect(pathsOf(run.items)).toEqual(["/a", "/b"]);
});

test("help has examples, and a mistyped flag gets a suggestion", async () => {
  expect((await crawl("--help")).stdout).toMatch(/Examples:[\s\S]*--field/);
  expect(await crawl("example.test", "--max-page", 1)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Did you mean.*--max-pages/),
  });
});
