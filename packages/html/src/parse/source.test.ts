import { charsetOf, decode, isHtml, linkResolver } from "../index.ts";

const latin = (text) => Buffer.from(text, "latin1");
const typed = (type) => (type ? { "content-type": type } : undefined);

test.each([
  ["UTF-8 by default", Buffer.from("€"), undefined],
  ["an unknown label", Buffer.from("€"), "text/html; charset=nope"],
  ["the header over a meta", latin("<meta charset=utf-8>\x80"), 'text/html; Charset="ISO-8859-1"'],
  ["a byte order mark over the header", Buffer.from("\uFEFF€", "utf16le"), "text/html; charset=utf-8"],
  ["a late meta", latin(`<!--${" ".repeat(5000)}--><meta charset=windows-1252>\x80`), "text/html"],
  [
    "a meta late in a long head",
    latin(`<style>${" ".repeat(300_000)}</style><meta charset=latin1></head>\x80`),
    "text/html",
  ],
  [
    "a late meta in a head with no end tag",
    latin(`<script>${" ".repeat(50_000)}</script><META CHARSET=latin1>\x80`),
    undefined,
  ],
  ["no meta far down a feed", Buffer.from(`<rss>${" ".repeat(9000)}<meta charset=latin1>€`), "text/xml"],
  ["an XML declaration", latin('<?xml version="1.0" encoding="ISO-8859-15"?><a>\xA4'), "text/xml"],
  ["a multi-byte charset", latin("\xA2\xE6"), "text/html; charset=euc-kr"],
])("decodes by %s", (_, body, type) => expect(decode({ body, headers: typed(type) }).at(-1)).toBe("€"));

test("a replaced body is decoded anew", () => {
  const source = { body: "\uFEFFa" };
  expect(decode(source)).toBe("a");
  source.body = "b";
  expect(decode(source)).toBe("b");
});

test.each([
  ["TEXT/HTML; charset=utf-8", "", true],
  ["application/xhtml+xml", "", true],
  ["text/plain", "<p>", false],
  [undefined, "\n<p>", true],
  [undefined, '<?xml version="1.0"?><html>', true],
  [undefined, '<?xml version="1.0"?><rss>', false],
  [undefined, "{}", false],
])("isHtml for %s and %j is %s", (type, body, expected) => {
  expect(isHtml({ body, headers: typed(type) })).toBe(expected);
});

test("a fetch Headers object gives the type and the charset", () => {
  const source = { body: latin("\xA4"), headers: new Headers({ "Content-Type": "text/html; charset=iso-8859-15" }) };
  expect([isHtml(source), charsetOf(source), decode(source)]).toEqual([true, "ISO-8859-15", "€"]);
});

test("links resolve by the page's base and charset", () => {
  const source = { url: "http://site.test/", body: latin("<meta charset=latin1><base href=/a/>") };
  expect(linkResolver(source)("b?é").href).toBe("http://site.test/a/b?%E9");
});

test("a chosen charset outranks all but a byte order mark, and an unknown one is refused", () => {
  const headers = typed("text/html; charset=utf-8");
  expect(decode({ body: latin("\x80"), headers, charset: " Latin1" })).toBe("€");
  expect(decode({ body: Buffer.from("\uFEFF€"), charset: "latin1" })).toBe("€");
  expect(() => decode({ body: latin("a"), charset: "latin-99" })).toThrow('"latin-99" is not a charset');
});
