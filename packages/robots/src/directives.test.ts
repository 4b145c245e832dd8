import fc from "fast-check";
import { directiveReader } from "./directives.ts";

const read = (body, headers = {}) => directiveReader("crawl")({ headers, body: Buffer.from(body) });
const TAG = '<meta name="robots" content="nofollow">';

test.each([
  [TAG, ["nofollow"]],
  ["<META CONTENT='NoIndex,NOFOLLOW' NAME = ROBOTS>", ["noindex", "nofollow"]],
  ['<meta name="robots" title="a>b" content="noindex nofollow"/>', ["noindex", "nofollow"]],
  ['<meta name=robots content="noindex&#44; max-snippet: 20">', ["noindex", "max-snippet:20"]],
  [`${TAG}<body><p>text<meta name="Crawl" content="noarchive, nofollow">`, ["nofollow", "noarchive"]],
  [Buffer.from(`\uFEFF${TAG}`, "utf16le"), ["nofollow"]],
  [Buffer.from(`<title>\xE9\x93</title>\xF0${TAG}`, "latin1"), ["nofollow"]],
  ['<meta name="googlebot" content="none"><meta name="crawler" content="none">', []],
  [`<!-- ${TAG} --><script>write('${TAG}')</script><textarea>${TAG}</textarea>`, []],
  [`<input name="robots" content="none"><a title='${TAG}'>`, []],
])("the meta tags of %s", (body, directives) => expect(read(body).directives).toEqual(directives));

test.each([
  ["NoIndex, nofollow", ["noindex", "nofollow"]],
  ["googlebot: noindex, nofollow", []],
  ["googlebot: noindex\nnofollow", ["nofollow"]],
  ["noarchive, googlebot: noindex, Crawl: nofollow, nosnippet", ["noarchive", "nofollow", "nosnippet"]],
  ["max-image-preview: large, nofollow", ["max-image-preview:large", "nofollow"]],
  [
    "unavailable_after: Fri, 25 Jun 2027 15:00:00 GMT, none",
    ["unavailable_after:fri, 25 jun 2027 15:00:00 gmt", "none"],
  ],
])("X-Robots-Tag: %s", (header, directives) => {
  expect(read("", { "x-robots-tag": header }).directives).toEqual(directives);
});

test("none means both, and the stricter directive wins", () => {
  expect(read("", { "x-robots-tag": "none" })).toMatchObject({ noindex: true, nofollow: true });
  expect(read(TAG, { "x-robots-tag": "follow" })).toMatchObject({ noindex: false, nofollow: true });
});

test("only HTML has meta tags", () => {
  expect(read(TAG, { "content-type": "text/plain" }).nofollow).toBe(false);
  expect(read(TAG, { "content-type": "application/xhtml+xml" }).nofollow).toBe(true);
});

test("nothing after a tag, and no header, hides it or throws", () => {
  const property = fc.property(fc.uint8Array(), fc.string(), (junk, header) => {
    return read(Buffer.concat([Buffer.from(TAG), junk, Buffer.from(TAG)]), { "x-robots-tag": header }).nofollow;
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
