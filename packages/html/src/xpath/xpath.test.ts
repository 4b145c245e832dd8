import { jest } from "@jest/globals";
import { select } from "../index.ts";
import { Tree } from "../parse/lazy-tree.ts";

const page = select({
  body: `<div id="a" class="x y"><p>1</p><p> 2 \n 3 </p></div><div id="b"><div>4</div><mod>5</mod></div>`,
});

/** How often a query asks the tree for a slot. */
function slotsAsked(query) {
  const at = jest.spyOn(Tree.prototype, "at");
  try {
    query();
    return at.mock.calls.length;
  } finally {
    at.mockRestore();
  }
}

test.each([
  // The examples in the standard.
  ['substring("12345", 1.5, 2.6)', "234"],
  ['substring("12345", 0, 3)', "12"],
  ['substring("12345", 0 div 0, 3)', ""],
  ['substring("12345", -42, 1 div 0)', "12345"],
  ['substring("12345", -1 div 0, 1 div 0)', ""],
  ['substring-after("1999/04/01", "19")', "99/04/01"],
  ['translate("--aaa--", "abc-", "ABC")', "AAA"],
  ["-5 mod 2", "-1.0"],
  ["3 > 2 > 1", "0"],
  ["false() < //p", "1"],
  ["string(-1 div 10000000)", "-0.0000001"],
  ["string(1000000000000 * 1500000000)", "1500000000000000000000"],
  ['number("1e3")', "nan"],
  ["-1 div 0", "-inf"],
  ["//div/div div //mod mod 2 * 10", "8.0"],
  ["count (// p / text ( ))", "2.0"],
  ['concat("a", *, 1)', "a1 2 \n 3 451"],
  ["normalize-space(//p[2])", "2 3"],
  ['id("b a")/@id', "a"],
  ['name(//*[has-class("y", "x")]/@*[2])', "class"],
  ["count(/ | //processing-instruction('x'))", "1.0"],
])("%s is %j", (expression, expected) => expect(page.xpath(expression).get()).toBe(expected));

test.each([
  ["//a[", "it ends where a name should come"],
  ["//a[@b='c]", "the quote at character 8 is not closed"],
  ["//a b", "expected an operator or the end at character 5, but found b"],
  ["sibling::a", "expected an axis at character 1"],
  ["//none[constructor()]", "XPath 1.0 has no function constructor()"],
  ["//none[contains(.)]", "contains() takes 2 arguments, not 1"],
  ["//none[count(1)]", "count() needs nodes, but is given a number"],
  ["//none[@id = $id]", "$id needs a string, a number or a boolean"],
])("the mistake in %s is named at once", (expression, message) => {
  expect(() => page.xpath(expression)).toThrow(`Invalid XPath "${expression}": ${message}`);
});

test("a variable keeps its type, and the value that it had at the call", () => {
  const variables = {};
  const selections = [2, "2", false].map((n) => page.xpath("//p[$n]", { variables: Object.assign(variables, { n }) }));
  expect(selections.map((selection) => selection.length)).toEqual([1, 2, 0]);
});

test.each(["//title/text()", "/html/head/title", "string(//title)", "(//p)[2]", "//p[1]/following-sibling::p[1]"])(
  "the first match of %s leaves the rest of the page unread",
  (expression) => {
    const long = select({ body: `<title>t</title>${"<p>x</p>".repeat(10_000)}` });
    expect(slotsAsked(() => expect(long.xpath(expression).get()).toBeDefined())).toBeLessThan(1000);
  },
);

const filler = '<p id="x">x</p>'.repeat(100);

test.each([
  ["//div/p[last()]/@id", `<div>${filler}<p id="last"></p></div>`, "last"],
  ["//div/p[last()]/@id", `<div>${filler}<div><p id="inner"></p></div><p id="last"></p></div>`, "inner"],
  ["//b/preceding::div[1]/@id", `<div id="outer">${filler}<b></b></div><b></b>`, "outer"],
])("a search that skips part of a long page still finds %s", (expression, body, expected) => {
  expect(select({ body }).xpath(expression).get()).toBe(expected);
});

const SIZE = 2000;
const flat = `<p id="x"></p>${'<b id="y"></b>'.repeat(SIZE)}<p></p>`;
const deep = `<p></p>${"<div>x".repeat(SIZE)}<p></p>`;

test.each([
  ["//b/preceding::p[1]", flat, 1],
  ["//b/following::*[not(@id)][1]", flat, 1],
  ["//b/preceding-sibling::p[position() < 3]", flat, 1],
  ["//b/following-sibling::b", flat, SIZE - 1],
  ["//b/preceding::b", flat, SIZE - 1],
  ["//b[following::p and not(preceding::i)]", flat, SIZE],
  ["//b[@id != //p/@id]", flat, SIZE],
  ["//div//div//p", deep, 1],
  ["//div[.//p]", deep, SIZE],
  ["//div/preceding::*[1]", deep, 1],
  ["//b/preceding::b[last()]", flat, 1],
  ["//b/following::b[last() - 1]", flat, 1],
  ["//b/preceding-sibling::*[position() = last()]", flat, 1],
  ["//b/following-sibling::*[last() - 2 < position()]", flat, 2],
  ["//b[count(preceding-sibling::b) = 7]", flat, 1],
  ["//b[count(../b) > 7]", flat, SIZE],
  ["//b[(preceding::*)[1]/@id = 'x' and (following::*)[last()]]", flat, SIZE],
  ["//b[name(preceding::*) = 'p']", flat, SIZE],
  ["//div/descendant::div[last()]", deep, 1],
  ["//div/preceding::node()[last()]", deep, 1],
])("%s takes linear time", (expression, body, count) => {
  expect(slotsAsked(() => expect(select({ body }).xpath(expression).length).toBe(count))).toBeLessThan(50 * SIZE);
});

test("so does a query from each match in a loop", () => {
  const loop = () => [...select({ body: flat }).css("b")].map((b) => b.xpath("preceding::p[1]/@id").get());
  expect(slotsAsked(() => expect(loop()).toEqual(Array(SIZE).fill("x")))).toBeLessThan(50 * SIZE);
});
