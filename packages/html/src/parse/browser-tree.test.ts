import fc from "fast-check";
import { parse } from "parse5";
import { compileFields, select } from "../index.ts";

const inBrowser = (body, options) => select({ body }, { parser: "browser", ...options });

// The examples of the HTML Standard's "An introduction to error handling and strange cases in the parser".
test.each([
  ["<p>1<b>2<i>3</b>4</i>5</p>", "<p>1<b>2<i>3</i></b><i>4</i>5</p>"],
  ["<b>1<p>2</b>3</p>", "<b>1</b><p><b>2</b>3</p>"],
  [
    "<table><b><tr><td>aaa</td></tr>bbb</table>ccc",
    "<b></b><b>bbb</b><table><tbody><tr><td>aaa</td></tr></tbody></table><b>ccc</b>",
  ],
])("%s is nested as the standard shows", (body, expected) => {
  expect(inBrowser(body).css("body").get()).toBe(`<body>${expected}</body>`);
});

const childrenOf = (node) => (node.content ?? node).childNodes ?? [];
const textOf = (node) => node.value ?? childrenOf(node).map(textOf).join("");

/** Each element, with the selectors that an inspector would copy for it. */
function* inspected(parent, css = [], xpath = "") {
  const elements = childrenOf(parent).filter(({ tagName }) => tagName);
  for (const [index, element] of elements.entries()) {
    const name = element.tagName;
    const place = elements.slice(0, index + 1).filter(({ tagName }) => tagName === name).length;
    const paths = [[...css, css.length > 0 ? `${name}:nth-child(${index + 1})` : name], `${xpath}/${name}[${place}]`];
    yield [element, paths[0].join(" > "), paths[1]];
    yield* inspected(element, ...paths);
  }
}

test("an inspector's selectors find each element of damaged markup, with its text and attributes", () => {
  const pieces = `<p> </p> <b> </b> <a> </a> <table> </table> <tr> <td> <div> </div> <li> <select> <option> <svg> <foreignObject>
<template> </template> <noscript> <textarea> <script> </script> <br> </br> <form> <!-- --> x &amp;lt; &lt;i> <div/>`;
  const piece = fc.constantFrom(...pieces.split(/\s/), '<i title="a&amp;amp;&quot;" hidden>');
  const property = fc.property(fc.array(piece, { maxLength: 25, size: "max" }), (parts) => {
    const page = inBrowser(parts.join(""));
    const expected = [...inspected(parse(parts.join("")))];
    expect(page.css("*").length).toBe(expected.length);
    for (const [element, css, xpath] of expected) {
      const attributes = Object.fromEntries(element.attrs.map(({ name, value }) => [name, value]));
      for (const found of [page.css(css), page.xpath(xpath.toLowerCase())])
        expect([found.length, found.text(), found.attributes]).toEqual([1, textOf(element), attributes]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a source's parser counts unless the call names one, and XML has only one tree", () => {
  const source = { body: "<table><tr><td>1</table>", parser: "browser" };
  expect([select(source), select(source, { parser: "source" })].map((page) => page.css("tbody").length)).toEqual([
    1, 0,
  ]);
  expect(select({ ...source, headers: { "content-type": "text/xml" } }).css("tbody").length).toBe(0);
  expect(() => select(source, { parser: "chrome" }).css("p")).toThrow('"source" or "browser", not "chrome"');
});

test("only a field that names the element tbody gets the browser's tree by itself", () => {
  const body = "<table class=tbody><tr><td id=tbody>1</table>";
  const read = (selector, options = {}) => compileFields({ cell: { selector } }, options)({ body }).cell;
  const selectors = ["table > tbody td", "//table/tbody//td", ".tbody > tr > #tbody", '//table[@class="tbody"]/tr'];
  expect(selectors.map((selector) => read(selector))).toEqual(["1", "1", "1", "1"]);
  expect(read("tbody td", { parser: "source" })).toBeNull();
});

test("it refuses a page that is too deep, or whose misnested tags multiply", () => {
  expect(inBrowser("<span>".repeat(5000)).css("span").length).toBe(5000);
  expect(() => inBrowser("<span>".repeat(5001)).css("a")).toThrow("more than 5,000 deep");
  const open = Array.from({ length: 500 }, (_, id) => `<b id=${id}>`).join("");
  expect(() => inBrowser(`<p>${open}${"<p>x".repeat(5000)}`).css("a")).toThrow(RangeError);
});
