import { compileFields } from "../index.ts";

const url = "http://shop.test/";
const read = (body, selector, { all, each } = {}) => {
  const result = compileFields({ value: { selector, all } }, { each })({ url, body });
  return each ? result.map(({ value }) => value) : result.value;
};

const GERMAN = `<html lang=de><meta property="product:price:amount" content="1.799">
<script type="application/ld+json">{"@type":"Offer","price":"1.799","text":"1.799 €"}</script>
<script id=s>state = { lat: "1.799" }</script><div itemscope itemtype="https://schema.org/Offer">
<p itemprop=price content=1.799 data-price=1.799 title=1.799>1.799</p><input value=1.799>
<b itemprop=highPrice>2.499</b><b itemprop=lowPrice>12<sup>99</sup></b></div>`;

test.each([
  ["jsonld:Offer.price", 1.799],
  ["microdata:Offer.price", 1.799],
  ["meta:product:price:amount", 1.799],
  ["#s::json(lat)", 1.799],
  ["p::attr(data-price)", 1.799],
  ["(1799 div 1000)", 1.799],
  ["jsonld:Offer.text", 1799],
  ["microdata:Offer.highPrice", 2499],
  ["microdata:Offer.lowPrice", 12.99],
  ["p", 1799],
  ["p::attr(title)", 1799],
  ["input", 1799],
  ["(normalize-space(//p))", 1799],
])("on a German page, %s::number is %d", (selector, expected) => {
  expect(read(GERMAN, `${selector}::number`)).toBe(expected);
});

const METAS = `<meta name=Description content=" Tea "><meta property="og:image" content=a.png><meta name="OG:Image">
<meta property="og:image og:image:url" content=b.png><meta itemprop=image content=c.png><meta name="DC.date" content="2026-03-05">`;

test.each([
  ["meta:description", ["Tea"]],
  ["meta:OG:image::url", [`${url}a.png`, `${url}b.png`]],
  ["meta:image", ["c.png"]],
  ["meta:dc.date::date", ["2026-03-05"]],
  ["meta:author", []],
  ["meta:last-of-type::attr(content)", ["2026-03-05"]],
  ["meta:not([content])::attr(name)", ["OG:Image"]],
])("%s gives %j", (selector, expected) => expect(read(METAS, selector, { all: true })).toEqual(expected));

test("a row has its own microdata and <meta>, or else all rows have the page's", () => {
  const card = (inside) =>
    `<li itemprop=itemListElement itemscope itemtype="https://schema.org/Product">${inside}</li>`;
  const body = `<meta name=site content=Shop><ul itemscope itemtype="https://schema.org/ItemList"><b itemprop=name>Teas</b>
    ${card("<b itemprop=name>Sencha</b>")}${card("<meta itemprop=sku content=7>")}<li>Advert</ul>`;
  const column = (selector) => read(body, selector, { each: "li" });
  expect(column("microdata:Product.name")).toEqual(["Sencha", null, null]);
  expect(column("meta:sku")).toEqual([null, "7", null]);
  expect(column("microdata:ItemList.name")).toEqual(["Teas", "Teas", "Teas"]);
  expect(column("meta:site")).toEqual(["Shop", "Shop", "Shop"]);
  expect(read(body, "::json(name)", { each: "microdata:ItemList.itemListElement" })).toEqual(["Sencha", null]);
});

test.each(["meta:", "microdata:"])("%s is refused with advice", (selector) => {
  expect(() => read("", selector)).toThrow(`Write it as ${selector}`);
});
