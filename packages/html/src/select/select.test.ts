import fc from "fast-check";
import { jsonLd, select } from "../index.ts";

const page = select({
  body: `<html lang=en><title>T &amp; t</title><div id=o class="a b"><div id=i><p>a<b>b</b>c</p><!--n--><p class=z>d</p></div></div><h2>H</h2><p>e</p><ul><li>1<li><a HREF="/x?a&amp;b">2</a><li>3</ul><input checked>`,
});

test.each([
  ["p::text", ["a", "c", "d", "e"]],
  ["#i ::text", ["a", "b", "c", "d"]],
  ["#i > *::text", ["a", "c", "d"]],
  ["#o ::attr(id)", ["o", "i"]],
  ["h2::text, b::text, b::text", ["b", "H"]],
  ["a::attr(href), div::attr(id), #o::attr(id)", ["o", "i", "/x?a&b"]],
  ["h2 + p::text", ["e"]],
  ["#o ~ * > li::text", ["1", "3"]],
  ["li:nth-child(odd)::text", ["1", "3"]],
  ["p:nth-last-of-type(1)::text", ["d", "e"]],
  ["div:has(> p b)::attr(id)", ["i"]],
  ["div:has(b)::attr(id)", ["o", "i"]],
  ["li:has(+ li a)::text", ["1"]],
  ["li:not(:has(a))::text", ["1", "3"]],
  ['p:contains("ab")', ["<p>a<b>b</b>c</p>"]],
  ["a", ['<a href="/x?a&amp;b">2</a>']],
  ["input::attr(checked)", ["checked"]],
  ["a::attr(constructor)", []],
])("css %s", (selector, expected) => expect(page.css(selector).getAll()).toEqual(expected));

test.each([
  ["count(//p)", ["3.0"]],
  ["1 div 2", ["0.5"]],
  ["boolean(//table)", ["0"]],
  ["string(//p)", ["abc"]],
  ["head/title/text()", ["T & t"]],
  ["//h2/text() | //b/text()", ["b", "H"]],
  ["//b/ancestor::div/@id", ["o", "i"]],
  ["//li[3]/preceding-sibling::li[2]/text()", ["1"]],
  ["//li/following-sibling::li[1]//text()", ["2", "3"]],
  ["//comment()", ["<!--n-->"]],
  ['//*[has-class("b")]/@id', ["o"]],
  ['//a[re:test(@href, "X", "i")]/text()', ["2"]],
  ['id("i")/p[last()]/text()', ["d"]],
])("xpath %s", (expression, expected) => expect(page.xpath(expression).getAll()).toEqual(expected));

test("a nested query can match its context, and sees nothing above it", () => {
  const inner = page.css("#i");
  expect(inner.css("div::attr(id)").getAll()).toEqual(["i"]);
  expect(inner.css("#o p").length).toBe(0);
  expect(inner.css(":scope > p").length).toBe(2);
  expect([inner.xpath(".//p").length, inner.xpath("//p").length]).toEqual([2, 3]);
  expect(page.css("a::attr(href)").xpath("..").text()).toBe("2");
});

test("a selection iterates, and reads its first match", () => {
  expect([...page.css("li")].map((item) => item.text())).toEqual(["1", "2", "3"]);
  expect(page.css("div").attributes).toEqual({ id: "o", class: "a b" });
  expect(page.xpath("//div[@id=$id]", { variables: { id: "i" } }).attr("ID")).toBe("i");
  const none = page.css("table");
  expect([none.get(), none.text(), none.attr("id"), none.attributes]).toEqual([undefined, undefined, undefined, {}]);
});

test.each([
  ["text", "text"],
  ["<p>a<p>b<div>c</div>", "<p>a</p><p>b</p><div>c</div>"],
  ["<table><tr><td><b>a<td>b<tr><th>c", "<table><tr><td><b>a</b></td><td>b</td></tr><tr><th>c</th></tr></table>"],
  ["<b>a<div>b</b>c</div>", "<b>a<div>bc</div></b>"],
  ["<p>a\r\nb</p></body></html><p>c", "<p>a\nb</p><p>c</p>"],
  ["<br><script>a<b&amp;</script>", "<br><script>a<b&amp;</script>"],
])("sloppy markup %j is nested", (body, expected) => {
  expect(select({ body }).get()).toBe(`<html><body>${expected}</body></html>`);
});

test.each(["a[", "", "a >", "a::before", "a::text b", "a:nope", "a:nth-child(x)"])(
  "bad css %j is named",
  (selector) => {
    expect(() => page.css(selector)).toThrow(`Invalid CSS selector "${selector}"`);
  },
);

test.each(["//a[", "//table[nope()]"])("bad xpath %j is named", (expression) => {
  expect(() => page.xpath(expression)).toThrow(`Invalid XPath "${expression}"`);
});

test("elements may nest 100,000 deep", () => {
  const deep = select({ body: `${"<div>".repeat(100_000)}x` });
  expect(deep.css("div div:has(div)").length).toBe(99_998);
  expect([deep.text(), deep.xpath("string()").get(), deep.xpath("//div//text()").get()]).toEqual(["x", "x", "x"]);
  expect(deep.css("body > div").get()).toHaveLength(1_100_001);
});

test("deeper nesting is refused at the first query", () => {
  const source = { url: "http://site.test/deep", body: "<div>".repeat(100_002) };
  const lazy = select(source);
  expect(() => lazy.css("a")).toThrow("more than 100,000 deep in http://site.test/deep; raise maxNesting");
  expect(select(source, { maxNesting: 200_000 }).css("div").length).toBe(100_002);
});

test("no bytes or markup make a query throw, and CSS and XPath agree", () => {
  const pieces = `< > </ /> <a <p> </p> <td> <body <head> </head> <html> <script> <!-- --> <![CDATA[ ]]> & &#0; = " x:y xmlns:x __proto__ \0`;
  const soup = fc.array(fc.constantFrom(" ", ...pieces.split(" ")), { size: "medium" }).map((parts) => parts.join(""));
  const bodies = fc.oneof(soup, fc.uint8Array({ size: "medium" }));
  const property = fc.property(bodies, fc.constantFrom("text/html", "text/xml"), (body, type) => {
    const source = { body, headers: { "content-type": type } };
    const document = select(source);
    expect(document.css("*").getAll()).toEqual(document.xpath("descendant-or-self::*").getAll());
    expect(document.css("::text").getAll()).toEqual(document.xpath(".//text()").getAll());
    jsonLd(source, { onWarning() {} });
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("an attribute's value that is not ASCII is found in bytes", () => {
  const body = Buffer.from('<p class="cafe">a<p class="café">東<p class="caf&eacute;">京');
  expect(select({ body }).css(".café::text").getAll()).toEqual(["東", "京"]);
});
