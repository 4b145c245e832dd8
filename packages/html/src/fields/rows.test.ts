import { compileFields } from "../index.ts";

/** Each row's values, in the order of the selectors. */
function rows(body, each, ...selectors) {
  const fields = selectors.map((written) => [
    written,
    { selector: written.replace(/^all /, ""), all: /^all /.test(written) },
  ]);
  return compileFields(Object.fromEntries(fields), { each })({ body }).map(Object.values);
}
const script = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

const SHELF = `<h1>Teas</h1>
<div class=card id=a><h2>A</h2><b>1</b><i>x</i><i>y</i><div>inner</div></div>
<div class=card id=b><h2>B</h2></div>
<div class=card id=c><h2>C</h2><b>3</b></div>`;

test.each([".card", '//div[@class="card"]'])("%s gives rows in which a missing value shifts nothing", (each) => {
  expect(rows(SHELF, each, "h2", "b::number", "all i")).toEqual([
    ["A", 1, ["x", "y"]],
    ["B", null, []],
    ["C", 3, []],
  ]);
});

test.each([
  ["./h2", ["A", "B", "C"]],
  ["./@id", ["a", "b", "c"]],
  ["::attr(id)", ["a", "b", "c"]],
  ["(count(.//i))::number", [2, 0, 0]],
  ["./following-sibling::div[1]/h2", ["B", "C", null]],
  [".", ["A\n1xy\ninner", "B", "C\n3"]],
  ["div", ["inner", "B", "C\n3"]],
  ["h1", [null, null, null]],
  ["//h1", ["Teas", "Teas", "Teas"]],
  ["(//h2)[2]", ["B", "B", "B"]],
  ["//h9 | ./h2", ["A", "B", "C"]],
])("in a row, %s gives %j", (selector, expected) => expect(rows(SHELF, ".card", selector).flat()).toEqual(expected));

test("no match gives no rows", () => expect(rows(SHELF, ".none", "//h1")).toEqual([]));

test("rows share no array", () => {
  const [[first], [second]] = rows(SHELF, ".card", "all //i");
  expect(first).toEqual(second);
  expect(first).not.toBe(second);
});

test("tbody may be named by the rows or by a field", () => {
  const tables = "<table><tr><td>1<tr><td>2</table><table><tr><td>3</table>";
  expect(rows(tables, "tbody > tr", "td")).toEqual([["1"], ["2"], ["3"]]);
  expect(rows(tables, "table", "tbody td", "./tr/td")).toEqual([
    ["1", "1"],
    ["3", "3"],
  ]);
});

test("the members of a JSON array are rows", () => {
  const body = '<h1>Teas</h1><script>state = { items: [{ name: "A", price: "1 €" }, { name: "B" }] }</script>';
  expect(rows(body, "script::json(items)", "::json(name)", "::json(price)::number", "//h1")).toEqual([
    ["A", 1, "Teas"],
    ["B", null, "Teas"],
  ]);
});

test("structured data is looked for in the rows if they have its type, and otherwise in the page", () => {
  const shop = script({ "@type": "Store", name: "Shop" });
  const products = [
    { "@type": "Product", name: "A", offers: { "@type": "Offer", price: 1 } },
    { "@type": "Product", name: "B" },
  ];
  const selectors = ["jsonld:Product.name", "jsonld:Offer.price", "jsonld:Store.name"];
  const expected = [
    ["A", 1, "Shop"],
    ["B", null, "Shop"],
  ];
  expect(rows(shop + script(products), "jsonld:Product", ...selectors)).toEqual(expected);
  expect(rows(shop + products.map((one) => `<li>${script(one)}`).join(""), "li", ...selectors)).toEqual(expected);
});

test("50,000 rows each look at their own part of the page, or at the page once", () => {
  const found = rows(
    `<ul>${"<li><b>1</b>".repeat(50_000)}</ul><h1>End</h1>`,
    "li",
    "b:first-child",
    "./b::number",
    "i",
    "//h1",
  );
  expect([found.length, found.at(-1)]).toEqual([50_000, ["1", 1, null, "End"]]);
});
