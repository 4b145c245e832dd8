import assert from "node:assert";
import { mkdirSync, readdirSync, readFileSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { shopModel, tea } from "../../../../test/shop-model.ts";
import { html, redirectTo, scratch, sitemapOf, times } from "../../../../test/support.ts";
import { watchedSite } from "../../../../test/watched-site.ts";

const MODES = { keyed: { key: "sku" }, "by page": true, "not incremental": false };
const everyPage = (rows) => Object.fromEntries(times(12, (n) => [n ? `/${n}` : "/", rows(n)]));
const BREAKS = {
  redesign: [
    (shop) => ({ products: shop.products.map((each) => ({ ...each, price: null })) }),
    /"price" is empty in 60 of 60 items, as on http.*100%/,
  ],
  "blank listing": [
    () => ({ answers: everyPage(() => []) }),
    /60 of the last good run's 60 items are gone.*http\S+ gave no items/,
  ],
  challenge: [
    (shop) => ({ products: shop.products.map((each, n) => ({ ...each, name: `Checking your browser, ray 8f${n}a` })) }),
    /12 of 12 pages that differed now say the same as http/,
  ],
};
const PLACES = [
  "Assam",
  "Ceylon",
  "Darjeeling",
  "Fujian",
  "Kenya",
  "Nepal",
  "Shizuoka",
  "Taiwan",
  "Uji",
  "Yunnan",
  "Java",
  "Rize",
];

async function seeded(mode, options) {
  const shop = shopModel(60, { incremental: MODES[mode], checks: true, ...options });
  shop.products = shop.products.map((each, n) => ({ ...each, name: `Tea from ${PLACES[Math.floor(n / 5)]}` }));
  await shop.night();
  return shop;
}

describe.each(Object.keys(MODES))("%s", (mode) => {
  test.each(Object.keys(BREAKS))("a %s is held each night, leaves no trace, and loses no change", async (name) => {
    const shop = await seeded(mode);
    const [good, files] = [readFileSync(shop.feed, "utf8"), readdirSync(dirname(shop.feed))];
    shop.products[1].sku = "T-new";
    const { products } = shop;
    const [breakIt, message] = BREAKS[name];
    Object.assign(shop, breakIt(shop));
    for (const _ of times(2, String))
      expect(await shop.night()).toMatchObject({
        reason: "held",
        completed: false,
        failure: expect.stringMatching(message),
      });
    expect([readFileSync(shop.feed, "utf8"), readdirSync(dirname(shop.feed))]).toEqual([good, files]);
    Object.assign(shop, { products, answers: {} });
    expect((await shop.night()).items).toHaveLength({ keyed: 2, "by page": 5, "not incremental": 60 }[mode]);
  });

  test("accept publishes the held run to any output with no request, and it becomes the last good one", async () => {
    const shop = await seeded(mode);
    shop.products.length = 22;
    const told = [];
    const buffered = { name: "buffered", exporter: { write: (items) => told.push(...items), publish() {} } };
    expect((await shop.night()).reason).toBe("held");
    const { items, completed } = await shop.night({
      accept: true,
      output: scratch("other.jsonl"),
      plugins: [buffered],
    });
    expect([completed, shop.fetched, items.length]).toEqual([
      true,
      [],
      { keyed: 38, "by page": 9, "not incremental": 22 }[mode],
    ]);
    expect([told, (await shop.night()).reason]).toEqual([items, "completed"]);
  });

  test.each([
    ["a sale", (shop) => void shop.products.map((each) => Object.assign(each, { price: "EUR 5" }))],
    ["a limit", () => ({ maxPages: 2 })],
    ["a narrower scope", () => ({ deny: /\/\d/ })],
    ["other fields", () => ({ handlers: { parse: ({ url }) => ({ url, sku: "1" }) } })],
  ])("%s is not held", async (_, change) => {
    const shop = await seeded(mode);
    expect((await shop.night(change(shop))).failure).toBeUndefined();
  });
});

test("a last run of 19 items is too small to judge by, and one of 20 is not", async () => {
  const reasons = [];
  for (const size of [19, 20]) {
    const shop = shopModel(size, { checks: true });
    await shop.night();
    shop.products.length = 1;
    reasons.push((await shop.night()).reason);
  }
  expect(reasons).toEqual(["completed", "held"]);
});

test("maxGone counts the items that are gone, though others have come", async () => {
  const shop = await seeded("keyed", { checks: { maxGone: 0.1 } });
  shop.products.splice(0, 7, ...times(7, (n) => tea(100 + n)));
  expect((await shop.night()).failure).toMatch(/7 of the last good run's 60 items/);
});

test("items that repeat a key count once", async () => {
  const shop = shopModel(20, { checks: true });
  const unique = shop.products;
  shop.products = [...unique, ...unique, ...unique];
  expect((await shop.night({ checks: { minItems: 21 } })).failure).toMatch(/There are 20 items/);
  await shop.night();
  shop.products = unique;
  expect(await shop.night()).toMatchObject({ reason: "completed", items: [] });
});

test("a sale that writes one word on pages that had none is not held", async () => {
  const shop = shopModel(60, { checks: true });
  shop.products = shop.products.map(({ sku, price }) => ({ sku, price: `$${price}` }));
  await shop.night();
  for (const each of shop.products) each.price = "Sale $5";
  expect((await shop.night()).items).toHaveLength(60);
});

test("dropping a field is not held on the later nights of a pass under a limit", async () => {
  const shop = await seeded("keyed");
  for (const each of shop.products) each.price = undefined;
  const job = { incremental: { key: "sku", recipe: "no price" } };
  await shop.night({ ...job, maxPages: 1 });
  expect((await shop.night(job)).reason).toBe("completed");
});

describe("a site that is hidden", () => {
  const pages = times(24, (n) => `/${"abcdefghijklmnopqrstuvwx"[n].repeat(4)}`);
  const healthy = {
    "/sitemap.xml": sitemapOf("/", ...pages),
    "/": html("Home", pages[0]),
    "*": ({ url }) => html(url),
  };
  test.each([
    [
      "behind temporary redirects",
      { "*": redirectTo("/closed"), "/closed": html("Closed") },
      /23 of .* 25 .* redirects to/,
    ],
    ["with its sitemap", { "/sitemap.xml": html("Closed"), "/": html("Closed") }, /24 of .* 25 .* has lost its links/],
    ["only by a sitemap that fails", { "/sitemap.xml": { status: 500 } }, /^not held/],
  ])("%s", async (_, trouble, verdict) => {
    const { run } = await watchedSite({ "/robots.txt": "", ...healthy }, { checks: true });
    await run();
    expect((await run(trouble)).failure ?? "not held").toMatch(verdict);
    expect(await run(healthy)).toMatchObject({ reason: "completed", items: { length: 0 } });
  });
});

test("a run that has published and then fails is not held when it is resumed", async () => {
  const shop = await seeded("keyed");
  shop.products.length = 35;
  // The marker that is written after the last commit cannot be, since a folder has its name.
  const marker = join(shop.stateDir, "published");
  const plugins = [{ name: "late", on: { close: () => mkdirSync(marker) } }];
  await expect(shop.night({ plugins })).rejects.toThrow("EISDIR");
  rmdirSync(marker);
  expect(await shop.night()).toMatchObject({ reason: "completed", items: { length: 25 } });
});

test("a small crawl that is resumed with nothing left to fetch still has its required field", async () => {
  const shop = shopModel(12, { incremental: false, checks: { require: "price" } });
  const plugins = [{ name: "early", judge: () => assert.fail("stopped") }];
  await expect(shop.night({ plugins })).rejects.toThrow("stopped");
  expect((await shop.night()).reason).toBe("completed");
});

test("a redesign shows in the few pages that a limit lets a run see", async () => {
  const shop = await seeded("keyed");
  for (const each of shop.products) each.price = null;
  expect((await shop.night({ maxPages: 4 })).failure).toMatch(/"price" is empty in 20 of 20/);
  const accepted = await shop.night({ maxPages: 4, accept: true });
  expect([accepted.reason, accepted.items.length, shop.fetched]).toEqual(["max-pages", 20, []]);
});

test("accept crawls again if the job is another, and a run with no checks becomes the last good one", async () => {
  const shop = await seeded("keyed");
  shop.products.length = 22;
  await shop.night();
  await shop.night({ accept: true, deny: /nothing/ });
  expect(shop.fetched.length).toBeGreaterThan(0);
  await shop.night({ checks: false });
  expect((await shop.night()).reason).toBe("completed");
});

test("a held run calls no onItem, and no exporter that shows items at once", async () => {
  const told = [];
  const plugins = [{ name: "at-once", exporter: { write: (items) => told.push(...items) } }];
  const shop = await seeded("by page", { onItem: (item) => told.push(item) });
  expect(told.splice(0)).toHaveLength(60);
  shop.products.length = 6;
  expect([(await shop.night({ plugins })).reason, told]).toEqual(["held", []]);
});

test("a plugin adds a check, which sees both runs' figures", async () => {
  const shop = await seeded("not incremental");
  shop.products.push(tea(70));
  const grew = ({ now, before }) => (now.items > before.items ? `It grew to ${now.items}` : undefined);
  const plugins = [{ name: "mine", provides: { checks: { grew } } }];
  expect((await shop.night({ plugins })).failure).toMatch(/held\. It grew to 61\. Nothing/);
});

test("an incremental run over the failure rate is forgotten", async () => {
  const shop = shopModel(120, { maxFailureRate: 0.5 });
  await shop.night();
  shop.products[0].price = 1;
  shop.answers = Object.fromEntries(times(20, (n) => [`/${n + 1}`, 404]));
  expect((await shop.night()).reason).toBe("max-failure-rate");
  shop.answers = {};
  expect((await shop.night()).changes).toEqual(["T-0 changed"]);
});

test.each([
  [{ checks: { maxGone: 2 } }, /from 0 to 1/],
  [{ checks: { minitems: 2 } }, /no option "minitems"/],
  [{ incremental: false, snapshot: "a.csv" }, /goes with --incremental/],
  [{ output: "pages/" }, /cannot be kept current by --key/],
])("%j is refused", async (options, message) => {
  await expect(shopModel(1).night(options)).rejects.toThrow(message);
});
