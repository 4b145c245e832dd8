import fc from "fast-check";
import { shopModel, tea } from "../../../../test/shop-model.ts";
import { readLines } from "../../../../test/support.ts";

const some = fc.nat(40);
const edit = fc.record({ kind: fc.constantFrom("price", "add", "remove", "move", "reverse"), at: some, to: some });
const night = fc.record({
  edits: fc.array(edit, { maxLength: 4 }),
  down: fc.array(fc.integer({ min: 1, max: 5 }), { maxLength: 1 }),
  limit: fc.constantFrom({}, {}, {}, { maxPages: 2 }, { maxItems: 3 }),
  stop: fc.constantFrom(undefined, undefined, "extract", "judge", "afterCrawl", "held"),
});

/** Ends a run at a hook, with no more written than a kill there would leave. */
function stopper(step) {
  const fail = () => Promise.reject(new Error("stopped"));
  const abort = new AbortController();
  const hooks = {
    extract: { extract: ({ url }) => url.endsWith("2") && abort.abort() },
    judge: { conclude: () => ({ [Symbol.asyncIterator]: () => ({ next: fail }) }) },
    afterCrawl: { afterCrawl: fail },
    held: { judge: () => ({ failure: "Not tonight." }) },
  };
  return { signal: abort.signal, plugins: [{ name: "stopper", ...hooks[step] }] };
}

function apply({ kind, at, to }, products, serial) {
  const index = at % products.length;
  if (kind === "price") products[index] = { ...products[index], price: 1000 + serial };
  if (kind === "add") products.splice(index, 0, tea(100 + serial));
  if (kind === "remove" && products.length > 3) products.splice(index, 1);
  if (kind === "move") products.splice(to % products.length, 0, ...products.splice(index, 1));
  if (kind === "reverse") products.reverse();
}

const sorted = (rows) => rows.map(({ sku, name, price }) => `${sku} ${name} ${price}`).sort();

/** What a consumer does with a feed, checking each change against the table that it has. */
const consumers = {
  keyed(table, items) {
    for (const { change, before, ...item } of items) {
      const old = table.get(item.sku)?.[0];
      expect([item.sku, old === undefined]).toEqual([item.sku, change === "new"]);
      if (change === "changed") expect([before, old.price === item.price]).toEqual([{ price: old.price }, false]);
      if (change === "gone") expect(item.price).toBe(old.price);
      table.set(item.sku, change === "gone" ? [] : [item]);
    }
  },
  "by page"(table, items) {
    for (const { url } of items) table.set(url, []);
    for (const item of items) if (item.change !== "gone") table.get(item.url).push(item);
  },
};

test.each(["keyed", "by page"])(
  "%s, the feeds add up to the snapshot, which a healthy night makes the site",
  async (mode) => {
    const property = fc.asyncProperty(fc.array(night, { minLength: 5, maxLength: 5 }), async (nights) => {
      const shop = shopModel(18, { incremental: mode === "keyed" ? { key: "sku" } : true, maxFailureRate: 0.99 });
      const table = new Map();
      let [serial, hadLimit] = [0, false];
      for (const { edits, down, limit: asked, stop } of [...nights, { edits: [], down: [], limit: {} }]) {
        // With no key, a page that the limit cuts is given in parts, which the consumer above does not join.
        const limit = mode === "keyed" ? asked : { maxPages: asked.maxPages };
        for (const each of edits) apply(each, shop.products, serial++);
        shop.answers = Object.fromEntries(down.map((n) => [`/${n}`, 503]));
        const options = { ...limit, snapshot: shop.snapshot };
        const first = stop && (await shop.night({ ...options, ...stopper(stop) }).catch(() => {}));
        const run = first && !first.paused && !first.failure ? first : await shop.night(options);
        consumers[mode](table, run.items);
        const snapshot = sorted(readLines(shop.snapshot));
        expect(snapshot).toEqual(sorted([...table.values()].flat()));
        hadLimit ||= run.atLimit;
        const live = new Set(shop.products.map(({ sku }) => sku));
        // Under a limit, a row can move from an unread page to a read one each night, and so be missed by a whole pass.
        if (!hadLimit) expect(run.items.filter(({ sku, change }) => change === "gone" && live.has(sku))).toEqual([]);
        if (down.length === 0 && run.completed && !limit.maxItems) expect(snapshot).toEqual(sorted(shop.products));
      }
    });
    await fc.assert(property, { seed: 24, numRuns: 12, endOnFailure: true });
  },
  600_000,
);
