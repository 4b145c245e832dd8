import { jsonLd } from "../index.ts";

const script = (block) => `<script type="Application/LD+JSON">${block}</script>`;

test.each([
  '{"a":["b\\nc"]}',
  '[{"a":["b\\nc"]}, null]',
  '<!-- {"a":["b\\nc"]} -->',
  '//<![CDATA[\n[{"a":["b\\nc"]}]\n//]]>',
  '/*<![CDATA[*/{"a":["b\\nc"]}/*]]>*/',
  '{\n"a":["b\nc"]};',
])("reads %j", (block) => expect(jsonLd({ body: script(block) })).toEqual([{ a: ["b\nc"] }]));

test("a damaged block warns, and the others are read", () => {
  const warnings = [];
  const source = { url: "http://site.test/", body: script("{oops}") + script('{"a":1}') };
  expect(jsonLd(source, { onWarning: (warning) => warnings.push(warning) })).toEqual([{ a: 1 }]);
  expect(warnings).toEqual([{ url: source.url, message: expect.stringContaining("block 1 of http://site.test/") }]);
});
