import { jest } from "@jest/globals";
import { selectAll } from "css-select";
import fc from "fast-check";
import { compileFields, select } from "../index.ts";
import { linkResolver } from "../links.ts";
import { serialize } from "../parse/serialize.ts";
import { Tokenizer } from "../parse/tokens.ts";
import { treeOf } from "../parse/tree.ts";

const joined = (parts) => parts.flat(2).join("");
const PIECES =
  `<p>|</p>|<div class=a>|<DIV class="a b" id=é>|</div>|<b class=&#97;>|</b>|<td>|<li id=x>|<br>|<body class=b>|
<html class=a>|</head>|<title>t</title>|<script>"<body id=x>"</script>|t|&amp;|</nope>|<!--c-->|<input CHECKED>`.split(
    "|",
  );
const bodies = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: "max" }).map(joined);
const compound = fc.constantFrom(
  ..."* p div b body .a .b #x #é [id] [checked=checked] [class*=A\ti] div.a :not(.a) :first-child :has(b)".split(" "),
);
const link = fc.tuple(fc.constantFrom(" ", " > ", " + ", " ~ "), compound);
const path = fc.tuple(compound, fc.array(link, { maxLength: 2 })).map(joined);
const listOf = (part) => fc.array(part, { minLength: 1, maxLength: 2 }).map((parts) => parts.join(", "));

test("a selector finds what css-select finds in the whole tree", () => {
  const property = fc.property(bodies, listOf(path), (body, selector) => {
    const tree = treeOf({ body });
    const expected = selectAll(selector, tree.nodes[0]).map((node) => serialize(tree, node));
    const found = select({ body: Buffer.from(body) }).css(selector);
    expect(found.getAll()).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test("stopping at the first match changes no result, whatever was asked before", () => {
  const ending = fc.constantFrom("", "::text", " ::text", "::attr(class)", " ::attr(id)");
  const selectors = fc.array(listOf(fc.tuple(path, ending).map(joined)), { minLength: 1, maxLength: 3 });
  const property = fc.property(bodies, selectors, fc.constantFrom("text/html", "text/xml"), (body, asked, type) => {
    const [lazy, whole] = [0, 1].map(() => ({ body, headers: { "content-type": type } }));
    treeOf(whole).link();
    for (const selector of asked)
      expect(select(lazy).css(selector).get()).toBe(select(whole).css(selector).getAll()[0]);
    expect(select(lazy).get()).toBe(select(whole).get());
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test("a late <body> tag's attributes count for a first match", () => {
  const body = `<p class=a id=p>${"<br>".repeat(100)}<body class=a id=body>`;
  expect(select({ body }).css(".a::attr(id)").get()).toBe("body");
});

test.each([
  ["get()", (page) => select(page).css("div > h1::text").get(), "A"],
  ["a field", compileFields({ title: { selector: "h1" } }), { title: "A" }],
  ["linkResolver", (page) => linkResolver(page)("b").href, "http://site.test/a/b"],
])("%s leaves the rest of the page unread", (_, read, expected) => {
  const step = jest.spyOn(Tokenizer.prototype, "step");
  const body = `<base href=/a/><div><h1>A</h1>${"<p>b</p>".repeat(1000)}`;
  expect(read({ url: "http://site.test/", body })).toEqual(expected);
  expect(step.mock.calls.length).toBeLessThan(50);
  step.mockRestore();
});
