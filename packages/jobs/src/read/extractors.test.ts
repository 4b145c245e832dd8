import { readFileSync } from "node:fs";
import { crawl } from "../../../../test/command.ts";
import { html, onCleanup, scratch, serve } from "../../../../test/support.ts";
import { scrape } from "../scrape.ts";
import { keysOf } from "./item.ts";
import { pageReader } from "./reader.ts";
import { ReaderPool } from "./reader-pool.ts";

const url = "https://shop.example/";
const kettle = (price) =>
  `<!doctype html><html lang="en"><title>Kettle</title><h1>Kettle</h1><p class="price">€${price}</p><p class="size">0.8 l</p><button>Add to cart</button>`;
const POST = `<!doctype html><title>Water</title><h1>Water</h1><p>By Ada Marsh on 5 March 2026</p><p class="text">Soft water is best.</p>`;
const CARDS = `<!doctype html><h1>Teas</h1><ul>${["Sencha", "Bancha", "Matcha", "Hojicha"]
  .map((name, i) => `<li class="tea"><h3><a href="/${i}">${name}</a></h3><b data-id="T${i}">$${i + 1}.50</b>`)
  .join("")}</ul>`;

test("fields add to a product and replace its keys", async () => {
  const fields = { litres: ".size::number", name: "p" };
  expect(await scrape({ url, body: kettle("24.00") }, { extract: "product", fields, markdown: true })).toMatchObject([
    { url, name: "€24.00", price: 24, litres: 0.8, sku: null, markdown: expect.stringContaining("0.8 l") },
  ]);
});

test("a page with no product gives no item, and says so once", async () => {
  const warnings = [];
  const logger = { warn: (message) => warnings.push(message) };
  expect(await scrape({ url, body: POST }, { extract: "product", fields: { size: ".size" }, logger })).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining("found no product on the page")]);
});

test("content chooses an article's Markdown", async () => {
  const [article] = await scrape({ url, body: POST }, { extract: "article", content: ".text" });
  expect([article.title, article.authors, article.markdown.trim()]).toEqual([
    "Water",
    ["Ada Marsh"],
    "Soft water is best.",
  ]);
});

test("a field is read in each row, or else from the page", async () => {
  const rows = await scrape({ url, body: CARDS }, { extract: "rows", fields: { id: "b::attr(data-id)", list: "h1" } });
  expect(rows.map(({ title, id, list }) => `${title} ${id} ${list}`).slice(0, 2)).toEqual([
    "Sencha T0 Teas",
    "Bancha T1 Teas",
  ]);
});

test.each([
  [{ extract: "products" }, /takes product, article or rows/],
  [{ extract: "product", each: "li" }, /cannot be used with --each/],
  [{ extract: "rows", markdown: true }, /gives no Markdown/],
  [{ extract: "rows", fields: { a: "b[" } }, /--field/],
])("%j is refused", async (options, message) => {
  await expect(scrape({ url, body: "" }, options)).rejects.toThrow(message);
});

test.each([
  ["product", kettle("24.00")],
  ["article", POST],
])("the columns that are declared for a %s are its keys", async (extract, body) => {
  const [item] = await scrape({ url, body }, { extract });
  expect(keysOf({ extract })).toEqual(Object.keys(item));
});

test("a large page gives the same product in its own process", async () => {
  const spec = { extract: "product" };
  const pool = new ReaderPool(spec, await pageReader(spec), 0);
  onCleanup(() => pool.close());
  const body = Buffer.from(`${kettle("24.00")}<!--${" ".repeat(3e6)}-->`);
  const { content } = await pool.read({ url, headers: {}, body }, { content: true, links: false });
  expect(content.rows).toMatchObject([{ name: "Kettle", price: 24 }]);
});

test("an incremental crawl gives the products that changed", async () => {
  let price = "24.00";
  const { origin } = await serve({ "/": html("Home", "/kettle"), "/kettle": () => kettle(price) });
  const [out, state] = [scratch("out.csv"), scratch("state")];
  async function run() {
    await crawl(origin, "--extract", "product", "--state", state, "--incremental", "-o", out);
    return readFileSync(out, "utf8").trim().split("\r\n");
  }
  const [header, first] = await run();
  expect([header, first]).toEqual([
    "url,name,price,regularPrice,currency,availability,sku,gtin,brand,image,description,change",
    `${origin}/kettle,Kettle,24,,EUR,,,,,,,new`,
  ]);
  expect((await run()).slice(1)).toEqual([]);
  price = "19.00";
  expect((await run())[1]).toMatch(/,Kettle,19,.*changed/);
});
