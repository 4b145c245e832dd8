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
