import { readFileSync, writeFileSync } from "node:fs";
import { defineAudit, defineSite, scrape } from "@crawl/jobs";
import { defineSpider } from "@crawl/spider";
import { html, pathsOf, recordingLogger, scratch, serve, times } from "../../../test/support.ts";

const quiet = () => ({ logger: recordingLogger(), handleSignals: false, retries: 0 });
const card = (name, price) =>
  `<li><h2>${name}</h2><b>$${price}</b><img src="/${name}-1.png"><img src="/${name}-2.png">`;
const FIELDS = { name: "h2", price: "b::number", "images[]": "img::attr(src)" };
const PATHS = times(30, (n) => `/p/${n}`);

test("defineSite gives the default item of each page, or the fields of each row of the pages that it keeps", async () => {
  const { origin } = await serve({ "/": html("Home", "/teas", "/logout"), "/teas": card("Sencha", "1,299.00") });
  const site = defineSite({ urls: origin, ...quiet() });
  expect([...(await site.start()).items]).toMatchObject([
    { title: "Home", depth: 0 },
    { url: `${origin}/teas`, depth: 1 },
  ]);
  expect([...(await site.start({ keep: /teas/, each: "li", fields: FIELDS })).items]).toEqual([
    { url: `${origin}/teas`, name: "Sencha", price: 1299, images: ["/Sencha-1.png", "/Sencha-2.png"] },
  ]);
});

test("a site's output survives a run of 403s, and a spider's does only with maxFailureRate", async () => {
  const { origin } = await serve({ "/robots.txt": "", "/": html("", ...PATHS), "*": { status: 403 } });
  const spider = { startUrls: [origin], rules: [{ handler: "parse" }], handlers: { parse: ({ url }) => ({ url }) } };
  const kept = [];
  for (const job of [
    defineSite({ urls: origin }),
    defineSpider({ ...spider, maxFailureRate: 0.5 }),
    defineSpider(spider),
  ]) {
    const output = scratch("items.jsonl");
    writeFileSync(output, "good");
    await job.start({ output, ...quiet() });
    kept.push(readFileSync(output, "utf8") === "good");
  }
  expect(kept).toEqual([true, true, false]);
});

test("an incremental site reports a change in what `transform` adds", async () => {
  const { origin } = await serve({ "/": html("Home") });
  let rate = 1;
  const plugins = [{ name: "rate", transform: (item) => ({ ...item, rate }) }];
  const site = defineSite({ urls: origin, stateDir: scratch(), incremental: true, plugins, ...quiet() });
  const nights = [];
  for (rate of [1, 1, 2]) nights.push((await site.start()).items.map(({ change }) => change));
  expect(nights).toEqual([["new"], [], ["changed"]]);
});

test.each([
  [{ fields: { change: "h1" }, incremental: true }, /"change" of its own/],
  [{ fields: { before: "h1" }, incremental: { key: "url" } }, /"before" of its own/],
  [{ fields: { sku: "h1" }, incremental: { key: "SKU" } }, /--key: the items have no field "SKU"/],
  [{ checks: { require: "price" } }, /--require: the items have no field "price"/],
  [{ output: "ftp://ann:hunter2@db.test/x" }, /^No plugin provides outputs to ftp:\/\/ addresses[^2]*$/],
])("%j is refused before any request", async (options, message) => {
  const site = await serve({});
  await expect(defineSite({ urls: site.origin, stateDir: scratch(), ...quiet(), ...options }).start()).rejects.toThrow(
    message,
  );
  expect(site.hits).toEqual([]);
});

test("scrape reads a fetched page or one in hand, with a plugin's conversion, and names a failure", async () => {
  const { origin } = await serve({ "/": card("Sencha", 5) });
  const plugins = [{ name: "loud", provides: { conversions: { shout: (text) => text.toUpperCase() } } }];
  const options = { fields: { name: "h2::shout" }, plugins };
  const inHand = { url: "https://shop.test/", body: Buffer.from("<h2>Th\xe9", "latin1"), charset: "latin1" };
  expect([await scrape(origin, options), await scrape(inHand, options)]).toEqual([
    [{ url: `${origin}/`, name: "SENCHA" }],
    [{ url: inHand.url, name: "THÉ" }],
  ]);
  await expect(scrape(`${origin}/missing`)).rejects.toMatchObject({ status: 404 });
});

test("defineAudit gives findings and a verdict, and does not sign out", async () => {
  const site = await serve({ "/": html("Home", "/missing", "/logout") });
  const { items, passed } = await defineAudit({ target: site.origin, external: false, ...quiet() }).start();
  const broken = items.filter(({ severity }) => severity === "error");
  expect([passed, pathsOf(broken), site.hitsOn("/logout")]).toEqual([false, ["/missing"], []]);
});

test("a handler retries its page within `retries`, and its counts are those of the try that stood", async () => {
  let asked = 0;
  const { origin } = await serve({ "/": () => (++asked % 3 ? html("Busy") : card("Sencha", 5)) });
  function parse(page) {
    page.count("Tries");
    return page.field("h1") === "Busy" ? page.retry("The shop is busy") : { price: page.field("b::number") };
  }
  const spider = defineSpider({ startUrls: [origin], handlers: { parse }, retryDelayMs: 1, ...quiet() });
  expect(await spider.start({ retries: 2 })).toMatchObject({ items: [{ price: 5 }], stats: { counts: { Tries: 1 } } });
  const logger = recordingLogger();
  await spider.start({ retries: 1, logger });
  expect(logger.warnings).toEqual([expect.stringContaining("The shop is busy")]);
});
