import { shopModel, tea } from "../../../../../test/shop-model.ts";
import { readLines } from "../../../../../test/support.ts";

test("taking up a key, or another, is no change", async () => {
  const shop = shopModel(12);
  await shop.night({ incremental: true });
  for (const [price, key] of ["sku", ["name", "sku"], "name"].entries()) {
    shop.products[7].price = price;
    expect((await shop.night({ incremental: { key } })).changes).toEqual(["T-7 changed"]);
  }
});

test("a second key gives the items that the first had hidden", async () => {
  const shop = shopModel(6);
  shop.products.push({ ...tea(3), name: "Tea number 3, large" });
  await shop.night();
  const { items } = await shop.night({ incremental: { key: ["sku", "name"] }, snapshot: shop.snapshot });
  expect([items, readLines(shop.snapshot).length]).toMatchObject([[{ name: "Tea number 3, large", change: "new" }], 7]);
});

test("a row that was still to be reported gone outlasts a change of the ignored fields", async () => {
  const shop = shopModel(12);
  await shop.night();
  shop.products.pop();
  shop.answers = { "/1": 503 };
  expect((await shop.night()).changes).toEqual([]);
  shop.answers = {};
  expect((await shop.night({ incremental: { key: "sku", ignoreFields: "name" } })).changes).toEqual(["T-11 gone"]);
});

test("the items that a limit cut from a page are given after a key is taken up", async () => {
  const shop = shopModel(5);
  await shop.night({ incremental: true, maxItems: 3 });
  expect((await shop.night()).changes).toEqual(["T-3 new", "T-4 new"]);
});
