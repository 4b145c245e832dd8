import { compileFields } from "../index.ts";

const url = "http://shop.test/";
const shout = (text) => text.toUpperCase();

function read(body, selector, conversions, { all, each } = {}) {
  const warnings = [];
  const onWarning = ({ message }) => warnings.push(message);
  const result = compileFields({ value: { selector, all } }, { conversions, each, onWarning })({ url, body });
  return { value: each ? result.map(({ value }) => value) : result.value, warnings };
}

test("a given conversion works alone, in a chain, in lists and in rows", () => {
  const body = "<ul><li>a 1k<li lang=de>b 1.299</ul>";
  expect(read(body, "li::shout", { shout }).value).toBe("A 1K");
  expect(read(body, "li::shout::number", { shout }, { all: true }).value).toEqual([1000, 1299]);
  expect(read(body, "::shout", { shout }, { each: "li" }).value).toEqual(["A 1K", "B 1.299"]);
  expect(read(body, "::shout", { shout }, { each: "li::text::shout" }).value).toEqual(["A 1K", "B 1.299"]);
  expect(read('{"a":{"b":1}}', "::json(a)::shout", { shout }).value).toBe('{"B":1}');
});

test.each([
  ["a::tell", undefined],
  ["a::text::tell()", undefined],
  ["a::attr(href)::tell(2, 3)", "2, 3"],
  ['//a::shout::tell(") ::x")', ") ::x"],
  [String.raw`a::tell((\d+(\.\d+)?) \))`, String.raw`(\d+(\.\d+)?) \)`],
])("%s is told of the page, the element and its argument", (selector, argument) => {
  const tell = (_, { element, ...rest }) => ({ ...rest, href: element.attr("href") });
  const { value } = read("<p lang=fr><a href=x>y</a>", selector, { tell, shout });
  expect(value).toEqual({ url, language: "fr", argument, href: "x" });
});

test.each([
  [() => undefined, `value: "b" in ${url} is not something that ::odd can read, so it gives null`],
  [() => JSON.parse("{"), "made ::odd fail ("],
  [() => Promise.reject(new Error("late")), "returned a promise"],
])("a value that a conversion cannot read is null with a warning, and the others are kept", (fail, warning) => {
  const odd = (text) => (text === "b" ? fail() : text);
  const expected = { value: ["A", null, "C"], warnings: [expect.stringContaining(warning)] };
  expect(read("<p>a<p>b<p>c", "p::odd::shout", { odd, shout }, { all: true })).toEqual(expected);
});

test("null is a value, and no cause for a warning", () => {
  expect(read("<p>a", "p::none::number", { none: () => null })).toEqual({ value: null, warnings: [] });
});

test.each([
  ["p::shuot", { shout }, /::json\(PATH\), ::shout, or a conversion that a plugin provides/],
  ["p::constructor::number", {}, /has ::constructor, but/],
  ["p::number(2)", {}, /takes no argument/],
  ["p", { number: shout }, /::number is built in/],
  ["p", { text: shout }, /::text is built in/],
  ["p", { attr: shout }, /::attr is built in/],
  ["p", { "a b": shout }, /cannot be named "a b"/],
  ["p", { shout: "loud" }, /must be a function/],
])("%s with %j is refused", (selector, conversions, message) => {
  expect(() => compileFields({ value: { selector } }, { conversions })).toThrow(message);
});
