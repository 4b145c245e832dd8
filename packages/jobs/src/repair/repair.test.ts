import { readFileSync } from "node:fs";
import { scratch, serve } from "../../../../test/support.ts";
import { defineSite } from "../site/site.ts";
import { updateRepairs } from "./repairs.ts";
import { Sampler } from "./samples.ts";

const NUMBERS = [...Array(30).keys()];
const tile = (i, { row = "tile", price = "amount", amount = 10 + i } = {}) =>
  `<div class="${row}"><h3><a href="#${i}">Tea number ${i}</a></h3><span class="${price}">$${amount}.00</span></div>`;
const FIELDS = { name: "h3", price: ".amount::number" };

/** A listing that has had one good night. Each call of `night` gives it another design. */
async function shop(options = {}) {
  let write = tile;
  const { origin } = await serve({ "/": () => `<html lang="en"><body>${NUMBERS.map((i) => write(i)).join("")}` });
  const job = defineSite({
    urls: origin,
    from: "links",
    each: ".tile",
    fields: FIELDS,
    stateDir: scratch(),
    handleSignals: false,
    ...options,
  });
  async function night(design, overrides = {}) {
    write = (i) => tile(i, design(i));
    const warnings = [];
    const result = await job.start({
      logger: { debug() {}, info() {}, warn: (text) => warnings.push(text) },
      ...overrides,
    });
    return { ...result, repairs: warnings.filter((text) => text.includes("was repaired")) };
  }
  await night(() => ({}));
  return { job, night };
}

test("a held run proposes a selector, which is used, remembered and reported until the job is updated", async () => {
  const { night } = await shop({ incremental: { key: "name" } });
  const redesign = (i) => ({ price: "cost", amount: i === 4 ? 3 : undefined });
  expect(await night(redesign)).toMatchObject({
    reason: "held",
    failure: expect.stringContaining("price: `.cost::number` gives the last values on 29 of 30 items."),
  });
  const repaired = await night(redesign, { repair: true });
  expect([...repaired.items]).toMatchObject([{ name: "Tea number 4", price: 3, change: "changed" }]);
  const reported = [expect.stringContaining("--field 'price=.cost::number'")];
  expect(await night(redesign)).toMatchObject({ completed: true, stats: { items: 0 }, repairs: reported });
  expect(await night(redesign, { fields: { price: ".cost::number" } })).toMatchObject({
    completed: true,
    stats: { items: 0 },
    repairs: [],
  });
});

test("rows are repaired too, and a site that goes back needs no repair", async () => {
  const { night } = await shop();
  const redesigned = await night(() => ({ row: "card", price: "cost" }), { repair: true });
  expect([redesigned.items.length, redesigned.items[29].price, redesigned.repairs.length]).toEqual([30, 39, 2]);
  await night(() => ({}), { repair: true });
  expect(await night(() => ({}))).toMatchObject({ completed: true, repairs: [] });
});

test("a selector that fits under nine in ten is never used", async () => {
  const { night } = await shop({ repair: true });
  expect(await night((i) => ({ price: "cost", amount: i < 4 ? 500 + i : undefined }))).toMatchObject({
    reason: "held",
    failure: expect.stringContaining("26 of 30 items, which is too few"),
    repairs: [],
  });
});

test("a repaired run is still checked, and keeps no repair if it is held", async () => {
  const { night } = await shop({ repair: true });
  const held = await night(() => ({ price: "cost" }), { checks: { minItems: 31 } });
  expect(held.reason).toBe("held");
  expect(await night(() => ({}))).toMatchObject({ completed: true, repairs: [] });
});

test("a stream gives the repaired items alone", async () => {
  const { job, night } = await shop();
  await night(() => ({ price: "cost" }));
  const prices = [];
  for await (const { price } of job.stream({ repair: true, logger: { debug() {}, info() {}, warn() {} } }))
    prices.push(price);
  expect(prices).toEqual(NUMBERS.map((i) => 10 + i));
});

test.each([
  [{ fields: FIELDS }, /needs --state/],
  [{ stateDir: "unused" }, /needs a --field or --each/],
  [{ stateDir: "unused", fields: FIELDS, checks: false }, /--no-checks/],
])("repair with %j is refused", async (options, message) => {
  await expect(defineSite({ urls: "http://127.0.0.1:1", repair: true, ...options }).start()).rejects.toThrow(message);
});

// This is what users have in their state folders. If it fails, migrate.
test("the first format of repairs and samples is read", async () => {
  const stored = JSON.parse(readFileSync(new URL("fixtures/memory-1.json", import.meta.url), "utf8"));
  const lasting = { get: async (key) => stored[key], set() {}, delete() {} };
  const spec = { field: [["price", { selector: ".amount::number", all: false }]] };
  expect(await updateRepairs(lasting, spec, [])).toMatchObject([{ field: "price", selector: ".cost::number" }]);
  const sampler = new Sampler(lasting, { fields: { price: ".amount::number" } });
  await sampler.note({ url: "https://shop.example/", body: "<!doctype html><p>$10" }, [{ price: null }]);
  expect(sampler.samples).toMatchObject([{ items: [{ price: 10 }] }]);
});
