import { defineSpider } from "@crawl/spider";
import { readLines, recordingLogger, scratch } from "./support.ts";

export const ORIGIN = "http://shop.test";
export const tea = (n) => ({ sku: `T-${n}`, name: `Tea number ${n}`, price: 10 + n });

/**
 * A listing with five products a page, served by a plugin so that many nights take little time. Between nights, change
 * `products`, or give `answers` by path: a status, or a list of rows.
 */
export function shopModel(size, spiderOptions = {}) {
  const [stateDir, feed, snapshot] = [scratch("state"), scratch("feed.jsonl"), scratch("table.jsonl")];
  const shop = {
    products: Array.from({ length: size }, (_, n) => tea(n)),
    answers: {},
    fetched: [],
    feed,
    snapshot,
    stateDir,
  };
  async function fetch({ url }) {
    const { pathname } = new URL(url);
    shop.fetched.push(pathname);
    const [answer, n] = [shop.answers[pathname], Number(pathname.slice(1))];
    const pages = Math.max(1, Math.ceil(shop.products.length / 5));
    const rows = Array.isArray(answer) ? answer : shop.products.slice(n * 5, n * 5 + 5);
    const links = Array.from({ length: pages - 1 }, (_, i) => `/${i + 1}`);
    const status = typeof answer === "number" ? answer : n < pages ? 200 : 404;
    return { url, status, headers: {}, body: Buffer.from(JSON.stringify({ rows, links })) };
  }
  function parse(page) {
    const { rows, links } = JSON.parse(Buffer.from(page.body).toString());
    page.follow(links, { handler: "parse" });
    return rows.map((row) => ({ url: page.url, ...row }));
  }
  const spider = defineSpider({
    startUrls: [ORIGIN],
    handlers: { parse },
    obeyRobots: false,
    retries: 0,
    maxOutageMs: 0,
    handleSignals: false,
    collect: false,
    stateDir,
    incremental: { key: "sku" },
    output: feed,
    plugins: [{ name: "shop", stage: "transport", fetch }],
    ...spiderOptions,
  });
  shop.night = async (options) => {
    const logger = recordingLogger();
    shop.fetched.length = 0;
    const result = await spider.start({ logger, ...options });
    const items =
      result.failure || result.paused || result.reason === "no-pages" ? [] : readLines(options?.output ?? feed);
    return { ...result, items, logger, changes: items.map(({ sku, change }) => `${sku} ${change}`).sort() };
  };
  return shop;
}
