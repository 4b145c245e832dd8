import { jest } from "@jest/globals";
import { ORIGIN, shopModel, tea } from "../../../../../test/shop-model.ts";
import { html, onCleanup, readLines, redirectTo } from "../../../../../test/support.ts";
import { watchedSite } from "../../../../../test/watched-site.ts";

async function seeded(size, options) {
  const shop = shopModel(size, options);
  await shop.night();
  return shop;
}

function skipDays(days) {
  const now = Date.now.bind(Date);
  const clock = jest.spyOn(Date, "now").mockImplementation(() => now() + days * 86_400_000);
  onCleanup(() => clock.mockRestore());
}

test("a change has the old values, a gone item its last, and the stats count both", async () => {
  const shop = await seeded(12);
  shop.products = [tea(50), { ...tea(0), price: 1, stock: 3 }, ...shop.products.slice(2)];
  const { items, stats, logger } = await shop.night();
  expect(items).toEqual([
    { url: `${ORIGIN}/`, ...tea(0), price: 1, stock: 3, change: "changed", before: { price: 10, stock: null } },
    { url: `${ORIGIN}/`, ...tea(1), change: "gone" },
    { url: `${ORIGIN}/`, ...tea(50), change: "new" },
  ]);
  expect([stats.changes, stats.fill.name, stats.fill.stock]).toEqual([{ new: 1, changed: 1, gone: 1 }, 1, 0.0833]);
  expect(logger.notes).toContain("Changes: 1 new, 1 changed, 1 gone");
});

test.each([503, 403])("a row is not gone while a page that it may be on answers %d", async (status) => {
  const shop = await seeded(12);
  shop.products = [tea(50), tea(51), ...shop.products.slice(1)];
  shop.answers = { "/1": status };
  const { changes, logger } = await shop.night();
  expect([changes, logger.warnings.at(-1)]).toEqual([
    ["T-50 new", "T-51 new"],
    expect.stringContaining("/1 could not be read"),
  ]);
  shop.answers = {};
  expect((await shop.night()).changes).toEqual(["T-0 gone"]);
});

test("a page that always fails delays a gone row by a week at most", async () => {
  const shop = await seeded(12);
  shop.products.pop();
  shop.answers = { "/1": 503 };
  expect((await shop.night()).changes).toEqual([]);
  skipDays(8);
  expect((await shop.night()).changes).toEqual(["T-11 gone"]);
});

test("a limit on depth does not keep a row from being gone", async () => {
  const shop = await seeded(12, { maxDepth: 0 });
  shop.products.shift();
  expect((await shop.night()).changes).toEqual(["T-0 gone", "T-5 new"]);
});

test("under a limit on pages, a row is gone once every page has been read without it", async () => {
  const shop = await seeded(20);
  shop.products.splice(0, 1, tea(50));
  const nights = [];
  for (let n = 0; n < 5; n++) nights.push(...(await shop.night({ maxPages: 2 })).changes);
  expect(nights).toEqual(["T-50 new", "T-0 gone"]);
});

test("a limit on items leaves the other changes for later nights", async () => {
  const shop = shopModel(12);
  const nights = [];
  for (let n = 0; n < 5; n++) nights.push((await shop.night({ maxItems: 4 })).changes);
  expect([Math.max(...nights.map(({ length }) => length)), new Set(nights.flat()).size, nights.flat().length]).toEqual([
    4, 12, 12,
  ]);
});

test("items that share a key are warned of each night, and do not flap as they swap places", async () => {
  const shop = shopModel(12);
  shop.products.push({ ...tea(3), price: 99 }, tea(4));
  const first = await shop.night();
  shop.products.reverse();
  const second = await shop.night();
  shop.answers = { "/2": 503 };
  expect([first.items.length, second.changes, (await shop.night()).changes]).toEqual([12, [], []]);
  expect([second.stats.counts, second.logger.warnings]).toEqual([
    { "Keys shared by items that differ": 1 },
    [expect.stringMatching(/share 1 key, such as T-3 on /)],
  ]);
});

test("items with no key are all kept, known by their values, and warned of", async () => {
  const shop = shopModel(6);
  const nameless = { sku: null, name: "Gift card", price: 5 };
  shop.products.push(nameless, nameless);
  expect((await shop.night()).items).toHaveLength(8);
  shop.products.reverse();
  const moved = await shop.night({ snapshot: shop.snapshot });
  expect([moved.changes, moved.stats.counts, readLines(shop.snapshot).length]).toEqual([
    [],
    { "Items with no key": 2 },
    8,
  ]);
  shop.products.shift();
  expect((await shop.night()).changes).toEqual(["null gone"]);
});

test.each([{ key: "sku" }, {}])(
  "with %j, an ignored field is no change, but is current in the snapshot",
  async (key) => {
    const shop = await seeded(3, { incremental: key });
    shop.products[0].price = 1;
    const { items } = await shop.night({ incremental: { ...key, ignoreFields: "price" }, snapshot: shop.snapshot });
    expect([items, readLines(shop.snapshot)[0].price]).toEqual([[], 1]);
  },
);

test("an outdated copy on a page of other start URLs does not hide a change", async () => {
  const shop = await seeded(3);

  await shop.night({ startUrls: [`${ORIGIN}/0`] });
  shop.products[1].price = 99;
  expect((await shop.night({ startUrls: [`${ORIGIN}/0`] })).changes).toEqual(["T-1 changed"]);
});

test("a new field that is null, and another order of nested keys, are no change", async () => {
  const shop = shopModel(0);
  shop.products = [{ ...tea(0), size: { width: 1, height: 2 } }];
  await shop.night();
  shop.products = [{ ...tea(0), size: { height: 2, width: 1 }, stock: null }];
  expect((await shop.night()).items).toEqual([]);
});

test("an item whose key is NaN has no key, and goes with its page's row", async () => {
  let rows = [{ sku: Number.NaN, name: "Sample" }, tea(1)];
  const shop = await seeded(1, { handlers: { parse: () => rows } });
  rows = [tea(1)];
  expect((await shop.night()).changes).toEqual(["null gone"]);
});

test.each([
  [301, "/new", {}, "/new"],
  [308, "/step", {}, "/new"],
  [301, "http://other.test/", {}, "http://other.test/"],
  [301, "/new", { incremental: { key: "url" } }, "/new"],
  [302, "/new", {}, undefined],
  [301, "/old", {}, undefined],
])("a page that answers %d for %s, with %j, has moved to %s", async (status, to, options, movedTo) => {
  const routes = {
    "/": html("", "/old", "/new"),
    "/old": html("Old"),
    "/new": html("New"),
    "/step": redirectTo("/new", 301),
  };
  const { run, site } = await watchedSite(routes, options);
  await run();
  const { items } = await run({ "/old": redirectTo(to, status) });
  const gone = movedTo && { url: `${site.origin}/old`, change: "gone", movedTo: new URL(movedTo, site.origin).href };
  expect([...items]).toMatchObject(gone ? [gone] : []);
});

test("a site whose every page answers 404 has lost none", async () => {
  const shop = await seeded(12, { incremental: true });
  shop.answers = { "/": 404 };
  expect((await shop.night()).reason).toBe("no-pages");
  shop.answers = {};
  expect((await shop.night()).changes).toEqual([]);
});
