import { compileFields } from "@crawl/html";
import { describePage } from "./describe.ts";
import { learnSelectors } from "./learn.ts";
import { suggestSelectors } from "./suggest.ts";

const many = (count, write) => Array.from({ length: count }, (_, i) => write(i)).join("");
const pageOf = (html) => ({ url: "https://shop.example/", body: `<html lang="en"><title>Shop</title><main>${html}` });
function itemsOf(source, { each, fields }) {
  const named = Object.entries(fields).map(([key, selector]) => [
    key.replace("[]", ""),
    { selector, all: key.endsWith("[]") },
  ]);
  return [compileFields(Object.fromEntries(named), { each, onWarning() {} })(source)].flat();
}

const tile = (i) =>
  `<div class="css-1x9f${i} tile"><h3><a href="/p/${i}">Tea number ${i}</a></h3><span class="amount">$1,${200 + i}.00</span>
   <time>${i + 1} March 2026</time></div>`;

describe("from examples", () => {
  test("values in one record give an each, with conversions and no generated class", () => {
    const examples = { name: "tea number 2", price: "1202", added: "2026-03-03", link: "/p/2" };
    expect(suggestSelectors(pageOf(many(5, tile)), { examples })).toEqual({
      each: ".tile",
      fields: { name: "h3", price: ".amount::number", added: "time::date", link: "a::url" },
    });
  });

  test("a label is preferred to a place", () => {
    const sheet = (specs) =>
      pageOf(`<h1>Kettle</h1><dl>${specs.map(([label, value]) => `<dt>${label}<dd>${value}`).join("")}</dl>`);
    const selectors = suggestSelectors(
      sheet([
        ["Weight", "900 g"],
        ["Origin", "Kyoto"],
      ]),
      { examples: { from: "Kyoto" } },
    );
    expect(
      itemsOf(
        sheet([
          ["Origin", "Stoke"],
          ["Weight", "300 g"],
        ]),
        selectors,
      ),
    ).toEqual([{ from: "Stoke" }]);
  });

  test("structured data is preferred, unless a further page lacks it", () => {
    const data = '<script type="application/ld+json">{"@type":"Product","offers":{"price":"24.00"}}</script>';
    const [first, second] = [pageOf(`${data}<p class="cost">£24.00`), pageOf('<p class="cost">£9.00')];
    const examples = { price: 24 };
    expect(suggestSelectors(first, { examples }).fields).toEqual({ price: "jsonld:Product.offers.price::number" });
    expect(suggestSelectors([first, second], { examples }).fields).toEqual({ price: ".cost::number" });
  });

  test.each([
    ["each in a <tbody> of its own", many(6, (i) => `<tbody><tr><td>A-${i}x<td>Tea ${i}</tbody>`)],
    ["with unclosed tags", many(6, (i) => `<tr><td><font>A-${i}x<td><font>Tea ${i}`)],
    [
      "under a pager",
      `<tr><td colspan=2><table><tr><td>1<td>2</table>${many(6, (i) => `<tr><td>A-${i}x<td>Tea ${i}`)}`,
    ],
  ])("a table's rows are found %s", (_, rows) => {
    const page = pageOf(`<table id="teas"><tr><th>Code<th>Tea</tr>${rows}</table>`);
    const items = itemsOf(page, suggestSelectors(page, { examples: { code: "A-3x" } }));
    expect(items.map(({ code }) => code).join("")).toBe(many(6, (i) => `A-${i}x`));
  });

  test("a page's own price is not taken for that of a related product", () => {
    const page = pageOf(
      `<h1>Kettle</h1><p class="cost">$1,202.00</p><p>${"It boils fast. ".repeat(20)}</p><section class="related">${many(4, tile)}</section>`,
    );
    expect(suggestSelectors(page, { examples: { price: 1202 } })).toEqual({ fields: { price: ".cost::number" } });
  });

  test("an example that is not on the page is named", () => {
    expect(() => suggestSelectors(pageOf(many(5, tile)), { examples: { name: "Rooibos" } })).toThrow(/name="Rooibos"/);
  });
});

test("a page's description has its structured data, and selectors for its records", () => {
  const page = pageOf(`<meta property="og:title" content="Teas">${many(5, tile)}`);
  const { structured, groups } = describePage(page);
  expect(structured).toEqual([{ selector: "meta:og:title", value: "Teas", count: 1 }]);
  expect(groups).toMatchObject([{ each: ".tile", count: 5, main: true }]);
  expect(itemsOf(page, groups[0])[4]).toMatchObject({ title: "Tea number 4", price: 1204, date: "2026-03-05" });
});

describe("from remembered values", () => {
  const job = { each: ".tile", fields: { name: "h3", price: ".amount::number" } };
  const items = itemsOf(pageOf(many(30, tile)), job);
  const learn = (write) => learnSelectors([{ source: pageOf(many(30, write)), items }], job);

  test("a renamed field is learned, and a value that changed counts against it", () => {
    expect(learn((i) => tile(i).replace("amount", "cost").replace("1,204", "3"))).toEqual({
      fields: { price: { selector: ".cost::number", matched: 29, total: 30 } },
    });
  });

  test("new rows are learned together with their fields", () => {
    const learned = learn(
      (i) => `<article class="card"><b class="name">Tea number ${29 - i}</b><p class="cost">${1229 - i} USD</article>`,
    );
    expect(learned).toMatchObject({
      each: { selector: ".card", matched: 30, total: 30 },
      fields: { name: { selector: ".name" }, price: { selector: ".cost::number" } },
    });
  });

  test("a value that every item shares is learned only if it has one place", () => {
    const stocked = { each: ".tile", fields: { name: "h3", stock: ".stock" } };
    const page = (html) => pageOf(many(30, (i) => tile(i).replace("<time>", `${html}<time>`)));
    const before = itemsOf(page('<p class="stock">Ready</p>'), stocked);
    const stockIn = (html) => learnSelectors([{ source: page(html), items: before }], stocked).fields.stock?.selector;
    expect(stockIn('<p class="state">Ready</p>')).toBe(".state");
    expect(stockIn('<p class="state">Ready</p><p class="gift">Ready</p>')).toBeUndefined();
  });

  test("the right values in the wrong rows are no fit, and neither is a page without them", () => {
    expect(
      learn((i) =>
        tile(i)
          .replace("amount", "cost")
          .replace(/1,\d+/, 1229 - i),
      ),
    ).toEqual({ fields: { price: undefined } });
    expect(learn(() => "<p>We are closed for maintenance")).toBeUndefined();
  });
});
