import { compileFields } from "../index.ts";

test("fields take text, attributes and lists, by CSS or XPath", () => {
  const read = compileFields({
    title: { selector: "h1" },
    last: { selector: "(//a)[last()]" },
    links: { selector: "//a/@href", all: true },
    absent: { selector: "h2::text" },
    none: { selector: "h2", all: true },
  });
  expect(read({ body: "<h1> A <b>b</b>\n</h1><a href=1>x</a><a href=2>y</a>" })).toEqual({
    title: "A b",
    last: "y",
    links: ["1", "2"],
    absent: null,
    none: [],
  });
});

test.each(["div a:nope", "//a[", "//a[nope()]"])("%s is refused before any page is read", (selector) => {
  expect(() => compileFields({ name: { selector } })).toThrow(`"${selector}"`);
});

test("an SVG's title is the page's only when it is asked for by its place", () => {
  const read = compileFields({
    a: { selector: "title" },
    b: { selector: "//title/text()" },
    c: { selector: "svg title" },
  });
  const icon = "<svg><title>Icon</title></svg>";
  expect(read({ body: icon })).toEqual({ a: null, b: null, c: "Icon" });
  expect(read({ body: `${icon}<title>Page</title>` })).toEqual({ a: "Page", b: "Page", c: "Icon" });
});
