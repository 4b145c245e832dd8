import { compileFields } from "../index.ts";

const url = "http://shop.test/tea/";
const read = (body, selector, { all, headers, onWarning = () => {} } = {}) =>
  compileFields({ value: { selector, all } }, { onWarning })({ url, body, headers }).value;
const script = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

test.each([
  ["<p>$12<sup>99</sup>", 12.99],
  ["<p>12 €<sup>1</sup>", 12],
  ["<p><span>12</span><span>,99</span>&nbsp;€", 12.99],
  ["<p><s>$20</s> $15", 15],
  ["<p><del>$20</del><span>Original price was: $20.</span><ins>$15</ins>", 15],
  ["<p><del>$20</del> Sold out", 20],
  ['<p><span class="a text-decoration-line-through">$20</span> $15', 15],
  ['<p><span style="text-decoration: line-through">$20</span> $15', 15],
  ['<p><b class="product__price--old">$20</b> $15', 15],
  ['<p><b class="hover:line-through no-strike bold-price">$20</b> $15', 20],
  ['<html lang=de><p content="1.799">', 1.799],
  ["<p><script>track(7)</script>12", 12],
  ['<p content="12.5">', 12.5],
  ["<html lang=de><p>1.299", 1299],
  ["<html lang=de><div lang=en><p>1.299", 1.299],
  ["<meta http-equiv=Content-Language content=de><p>1.299", 1299],
  ["<p>Sold out", null],
])("the number in %s is %d", (body, expected) => expect(read(body, "p::number")).toBe(expected));

test("a Content-Language header settles a number, unless the page names its language", () => {
  const options = { headers: { "Content-Language": "de" } };
  expect(["<p>1.299", "<html lang=en><p>1.299"].map((body) => read(body, "p::number", options))).toEqual([1299, 1.299]);
});

test.each([
  ['<time datetime="2026-03-01">yesterday</time>', "time::date", "2026-03-01"],
  ['<time datetime="">1 March 2026</time>', "//time::date", "2026-03-01"],
  ['<base href="/x/"><a href=" a b ">y</a>', "a::attr(href)::url", "http://shop.test/x/a%20b"],
  ['<a href="../a">y</a>', "a::url", "http://shop.test/a"],
  ["<a>Read more</a>", "a::url", null],
  ['<a href="">y</a>', "a::attr(href)::url", null],
  ['<a href="mailto:a@shop.test">y</a>', "a::url", "mailto:a@shop.test"],
  ['<a href="mailto:a@shop.test">y</a>', "a::file", null],
  ['<a href="file:///etc/hosts">y</a>', "a::attr(href)::file", null],
  ['<img src="data:," data-src="a.png">', "img::url", `${url}a.png`],
  ['<img src="data:," data-src="a.png">', "img::attr(src)::file", `${url}a.png`],
  ['<img src="data:,">', "img::attr(src)::file", null],
  ['<img srcset="a.png 1x, b,c.png 2x">', "img::attr(srcset)::file", `${url}b,c.png`],
  ["<p>a &amp; <b>b</b>", "p::html", "<p>a &amp; <b>b</b></p>"],
  ['<p><b>a</b> <a href="b">c</a>', "p::markdown", `**a** [c](${url}b)`],
  ['<p data-state="{&quot;a&quot;:[1]}">', "p::attr(data-state)::json()", { a: [1] }],
  ['<script>{"a":{"b.c":[5,6]}}</script>', 'script::json(a["b.c"][1])', 6],
  ['<script>{"a":false}</script>', "script::json(a)", false],
  ['<script>{"a":1}</script>', "script::json(constructor)", null],
  ["<script>go()</script><script>window.s = { a: 'x}', b: 2 };</script>", "script::json(b)", 2],
  [String.raw`<script>s = JSON.parse("{\"a\":\"\x41\"}")</script>`, "script::json(a)", "A"],
  ['<script>{"a":"<b>x</b>"}</script>', "script::json(a)::markdown", "**x**"],
  ['{"items":[{"price":"1,5 €"}]}', "::json(items.price)::number", 1.5],
  ["<div><div class=line-through>$20</div><div>$15</div></div>", "div::number", 15],
  ["<p lang=en-CA>$12", "p::currency", "CAD"],
  ["<p content=12>12 €", "p::currency", "EUR"],
  ["<script>s = { id: 1234567890123456789 }</script>", "script::json(id)", "1234567890123456789"],
  ["<p><url>x</url>", "//p/child::url", "x"],
])("in %s, %s gives %j", (body, selector, expected) => expect(read(body, selector)).toEqual(expected));

test("a path passes through arrays and references", () => {
  const offers = [{ price: "1" }, {}, { price: ["2", "3"] }];
  const product = { "@type": "Product", offers, brand: { "@id": "#b" }, image: [{ url: "a.png" }] };
  const body = script({ "@graph": [{ "@id": "#b", name: "Brand" }, product] });
  expect(read(body, "jsonld:Product.offers.price")).toBe("1");
  expect(read(body, "jsonld:Product.offers.price::number", { all: true })).toEqual([1, 2, 3]);
  expect(read(body, "jsonld:Product.brand.name")).toBe("Brand");
  expect(read(body, "jsonld:Product.image::url")).toBe(`${url}a.png`);
  expect([read(body, "jsonld:Event.name"), read(body, "jsonld:Product.sku", { all: true })]).toEqual([null, []]);
});

test("a value that cannot be read keeps its place in a list", () => {
  expect(read("<p>1<p>none<p>3", "p::number", { all: true })).toEqual([1, null, 3]);
});

test("each field warns once, with an example, and an empty value is no cause", () => {
  const warnings = [];
  const fields = { price: { selector: "b::number" }, day: { selector: "i::date" } };
  const readPage = compileFields(fields, { onWarning: (warning) => warnings.push(warning) });
  for (const body of ["<b> </b>", "<b>Sold out</b>", "<b>Gone</b><i>03/04/2026</i>"]) readPage({ url, body });
  expect(warnings).toEqual([
    { url, field: "price", message: expect.stringContaining(`"Sold out" in ${url} is not a number`) },
    { url, field: "day", message: expect.stringContaining('"03/04/2026"') },
  ]);
});

test("a reader names its file fields", () => {
  expect(compileFields({ a: { selector: "a::url" }, b: { selector: "img::file" } }, {}).files).toEqual(["b"]);
});

test.each([
  ["count(//img)", 'Write it as "(count(//img))"'],
  ["@href", 'Write it as "./@href"'],
  ["p::numbr", "may end in ::text"],
  ["jsonld:", "names no type"],
  ["p::json(a..b)", "is not a path"],
])("%s is refused with advice", (selector, advice) => expect(() => read("", selector)).toThrow(advice));
