import { microdata } from "../index.ts";

const url = "http://shop.test/tea/";
const read = (body, options) => microdata({ url, body }, options);

test("items have the shape of JSON-LD", () => {
  const body = `<div itemscope itemtype="https://schema.org/Product" itemid="#kettle">
    <h1 itemprop="name alternateName"> Copper
      kettle </h1><img itemprop=image src=a.jpg><img itemprop="http://schema.org/image" src=/b.jpg>
    <div itemprop=offers itemscope itemtype="http://schema.org/Offer"><span itemprop=price content=49.90>49,90 €</span>
      <link itemprop=availability href="https://schema.org/InStock"><b itemprop=name>Offer</b></div>
    <div itemscope><i itemprop=name>Unrelated</i></div></div>`;
  const offers = { "@type": "Offer", price: "49.90", availability: "https://schema.org/InStock", name: "Offer" };
  const [name, image] = ["Copper kettle", [`${url}a.jpg`, "http://shop.test/b.jpg"]];
  const product = { "@type": "Product", "@id": `${url}#kettle`, name, alternateName: name, image, offers };
  expect(read(body)).toEqual([product, { name: "Unrelated" }]);
  expect(read(body, { type: "Offer" })).toEqual([offers]);
});

test.each([
  ["<meta itemprop=a content=1>", "1"],
  ["<a itemprop=a href=b>c</a>", `${url}b`],
  ["<a itemprop=a>c</a>", ""],
  ["<object itemprop=a data=b></object>", `${url}b`],
  ["<data itemprop=a value=7>seven</data>", "7"],
  ["<meter itemprop=a value=0.5>half</meter>", "0.5"],
  ["<time itemprop=a datetime=2026-03-05>today</time>", "2026-03-05"],
  ["<time itemprop=a>2026</time>", "2026"],
  ["<p itemprop=a><span hidden>b</span>", "b"],
])("the value of %s is %j", (markup, a) => expect(read(`<div itemscope>${markup}</div>`)).toEqual([{ a }]));

test("itemref adds properties in document order, and a loop ends", () => {
  const body = `<p id=x itemprop=a>1</p><div id=y itemprop=b itemscope itemref="y z"></div>
    <div itemscope itemref="y x x gone"><p itemprop=a>2</div><div id=z itemprop=c itemscope itemref=y></div>`;
  expect(read(body)).toEqual([{ a: ["1", "2"], b: { c: {} } }]);
});

test("an item that is a property of nothing is kept, and any name is only a key", () => {
  const [item] = read("<body itemprop=mainEntity itemscope><p itemprop=__proto__>a<p itemprop=constructor>b");
  expect(JSON.stringify(item)).toBe('{"__proto__":"a","constructor":"b"}');
});

test("RDFa Lite is read too, but not Open Graph's tags", () => {
  const body = `<meta property=og:title content=Shop><div vocab="https://schema.org/" typeof=Product resource=#k>
    <a property=url href=k><span property=schema:name>Kettle</span></a>
    <p property=offers typeof=schema:Offer><span property=price content=5>five</span></div>`;
  const offers = { "@type": "Offer", price: "5" };
  expect(read(body)).toEqual([{ "@type": "Product", "@id": `${url}#k`, url: `${url}k`, name: "Kettle", offers }]);
});

test("thousands of items are read, and a page that multiplies itself is refused", () => {
  expect(read("<div itemscope><b itemprop=a>1</b></div>".repeat(20_000))).toHaveLength(20_000);
  expect(() => read("<div itemscope itemprop=a>".repeat(20_000))).toThrow("nests over 500");
  expect(() => read(`<div itemscope>${"<b itemprop=a>text".repeat(20_000)}`)).toThrow("repeats the page");
  expect(() => read('<div itemscope itemprop="a b">'.repeat(60))).toThrow("repeats the page");
});
