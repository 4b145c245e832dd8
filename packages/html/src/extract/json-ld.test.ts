import { jsonLd } from "../index.ts";

const script = (block) => `<script type="Application/LD+JSON">${block}</script>`;

test.each([
  '{"a":["b\\nc"]}',
  '[{"a":["b\\nc"]}, null]',
  '<!-- {"a":["b\\nc"]} -->',
  '//<![CDATA[\n[{"a":["b\\nc"]}]\n//]]>',
  '/*<![CDATA[*/{"a":["b\\nc"]}/*]]>*/',
  '//<![CDATA[\n{"a":["b\\nc"]}\n//]]&gt;',
  '/* <![CDATA[ */[{"a":["b\\nc"]}]/* ]]\\> */',
  '{\v"a":["b\\nc",],}',
  '{\n"a":["b\nc"]};',
  "{&quot;a&quot;:[&#34;b\\nc&#34;]}",
  '// {note}\n{ // "one\n"a": /* [ */ ["b\\nc"] }',
])("reads %j", (block) => expect(jsonLd({ body: script(block) })).toEqual([{ a: ["b\nc"] }]));

test("a damaged block warns, and the others are read", () => {
  const warnings = [];
  const source = { url: "http://site.test/", body: script("{oops}") + script('{"a":1}') };
  expect(jsonLd(source, { onWarning: (warning) => warnings.push(warning) })).toEqual([{ a: 1 }]);
  expect(warnings).toEqual([{ url: source.url, message: expect.stringContaining("block 1 of http://site.test/") }]);
});

test("control characters and stray backslashes stay in their strings", () => {
  expect(jsonLd({ body: script('{"a":"\t\v\\d, ]"}') })).toEqual([{ a: "\t\v\\d, ]" }]);
});

test("a type is found in graphs, arrays and lists of types, and deeper only if it is nowhere else", () => {
  const related = { "@type": "Product", id: 0, offers: { "@type": "Offer", id: 4 } };
  const blocks = [
    { "@graph": [{ "@type": "WebSite" }, { "@type": ["Thing", "Product"], id: 1, isRelatedTo: related }] },
    [{ "@type": "https://schema.org/Product", id: 2 }, { "@graph": { "@type": "Event", id: 3 } }],
  ];
  const body = blocks.map((block) => script(JSON.stringify(block))).join("");
  const ids = (type) => jsonLd({ body }, { type }).map(({ id }) => id);
  expect(["Product", ["Event", "Product"], "Offer", "Book"].map(ids)).toEqual([[1, 2], [1, 2, 3], [4], []]);
});

test("entities are decoded, but not in a query string or in markup", () => {
  const block = String.raw`{"a":["Salt &amp; pepper\u0026#39;s", {"b":"//x/?a=1&copy=2"}], "c":"<p>1 &lt; 2</p>"} // end`;
  expect(jsonLd({ body: script(block) })).toEqual([
    { a: ["Salt & pepper's", { b: "//x/?a=1&copy=2" }], c: "<p>1 &lt; 2</p>" },
  ]);
});

test("an integer past 2^53 keeps its digits", () => {
  const block =
    '{"a":[9007199254740993,-12345678901234567890,9007199254740991,0.1234567890123456],"b":"x 12345678901234567890"}';
  const a = ["9007199254740993", "-12345678901234567890", 9007199254740991, 0.1234567890123456];
  expect(jsonLd({ body: script(block) })).toEqual([{ a, b: "x 12345678901234567890" }]);
});

test("a type matches its subtypes, after the objects of just that type", () => {
  const group = { "@type": "ProductGroup", id: 4, hasVariant: [{ "@type": "Product", id: 5 }] };
  const types = ["LiveBlogPosting", "Article", "Bakery"].map((type, index) => ({ "@type": type, id: index + 1 }));
  const body = script(JSON.stringify([...types, group]));
  const ids = (type) => jsonLd({ body }, { type }).map(({ id }) => id);
  expect(["Article", "BlogPosting", "Organization", "Place", "Product"].map(ids)).toEqual([
    [2, 1],
    [1],
    [3],
    [3],
    [5, 4],
  ]);
});
