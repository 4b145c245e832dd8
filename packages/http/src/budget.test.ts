import { setTimeout as sleep } from "node:timers/promises";
import { politeness } from "@crawl/core";
import { crawlWith } from "../../../test/engine.ts";
import { scratch, serve, times } from "../../../test/support.ts";

const LARGE = Buffer.alloc(33 * 2 ** 20);

/** Gives how many of four large pages were handled, and whether no more than two were in memory at once. */
async function crawlLarge(site, options) {
  let [held, peak] = [0, 0];
  async function parse({ body }) {
    peak = Math.max(peak, ++held);
    await sleep(400);
    held--;
    return { bytes: body.length };
  }
  const urls = times(4, (n) => `${site.origin}/${n}`);
  const { items } = await crawlWith(urls, {
    handlers: { parse },
    maxBytes: Infinity,
    plugins: politeness({ perHost: 6 }),
    ...options,
  });
  return [items.filter(({ bytes }) => bytes === LARGE.length).length, peak <= 2];
}

test("large pages take turns, from the network and from the cache", async () => {
  const site = await serve({ "*": LARGE });
  const options = { cacheDir: scratch() };
  for (const _ of times(2)) expect(await crawlLarge(site, options)).toEqual([4, true]);
  expect(site.hits).toHaveLength(4);
});

test("a page that is larger than the whole budget arrives", async () => {
  const site = await serve({ "*": Buffer.concat([LARGE, LARGE]) });
  const options = { maxBytes: Infinity, handlers: { parse: ({ body }) => body.length } };
  expect((await crawlWith([`${site.origin}/a`, `${site.origin}/b`], options)).items).toHaveLength(2);
});
