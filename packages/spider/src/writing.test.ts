import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { robots } from "@crawl/robots/plugin";
import pino from "pino";
import * as v from "valibot";
import { z } from "zod";
import { html, pathsOf, recordingLogger, scratch, serve, times, toArray } from "../../../test/support.ts";
import { defineSpider } from "./index.ts";
import { runHandler } from "./testing.ts";

const url = (page) => ({ url: page.url });
async function run(options) {
  const logger = recordingLogger();
  return {
    ...(await defineSpider({ logger, handleSignals: false, handlers: { parse: url }, ...options }).start()),
    ...logger,
  };
}

test("a plugin takes the place of the built-in one of its name, and a transport goes before HTTP", async () => {
  const site = await serve({ "/robots.txt": "User-agent: *\nDisallow: /" });
  const fetch = async ({ url }) => ({ url, status: 200, headers: {}, body: new Uint8Array() });
  const plugins = [robots({ obey: false }), { name: "mine", setup: () => ({ stage: "transport", fetch }) }];
  expect([(await run({ startUrls: [site.origin], plugins })).items.length, site.hits]).toEqual([1, []]);
});

test("submit sends a form, with the request's own options", async () => {
  const form = "<form method=post action=echo><input type=hidden name=t value=1><input name=q><button name=go value=x>";
  const site = await serve({
    "/": form,
    "/echo": async (request) => `${request.headers["x-a"]} ${await text(request)}`,
  });
  const parse = (page) => page.submit("form", { fields: { q: "tea" }, handler: "reply", headers: { "x-a": "b" } });
  const { items } = await run({ startUrls: [site.origin], handlers: { parse, reply: (page) => page.text() } });
  expect(items).toEqual(["b t=1&q=tea&go=x"]);
});

test("follow: true sends a page's links through the rules", async () => {
  const site = await serve({ "/": "", "/with": html("", "/p/1"), "/without": html("", "/p/2"), "*": "" });
  function parse(page) {
    page.follow("/with", { handler: null, follow: true });
    page.follow("/without", { handler: null });
  }
  const rules = [{ match: "/p/", handler: "product" }];
  expect(pathsOf((await run({ startUrls: [site.origin], rules, handlers: { parse, product: url } })).items)).toEqual([
    "/p/1",
  ]);
});

test("an unknown option, and a meta that is not JSON, are each warned of once", async () => {
  const site = await serve({ "*": "" });
  const options = { handler: null, callback: "x", header: {}, mine: 1, render: false, meta: { at: [new Date()] } };
  const parse = (page) => page.follow(["/a", "/b"], options);
  const plugins = [{ name: "mine", requestOptions: ["mine"] }];
  const { warnings } = await run({ startUrls: [site.origin], handlers: { parse }, plugins });
  expect(warnings).toEqual([
    expect.stringContaining('"callback". Did you mean "handler"?'),
    expect.stringContaining('"header". Did you mean "headers"?'),
    expect.stringContaining("meta.at[] is an instance of Date"),
  ]);
});

test.each([
  ["zod", z.object({ offer: z.object({ price: z.coerce.number() }) })],
  ["valibot", v.object({ offer: v.object({ price: v.pipe(v.string(), v.transform(Number), v.number()) }) })],
])("a %s schema converts items, and drops a bad one alone", async (_, schema) => {
  const site = await serve({ "/": "" });
  const offers = (...prices) => prices.map((price) => ({ offer: { price } }));
  const { items, stats, warnings } = await run({
    startUrls: [site.origin, { url: `${site.origin}/gone`, errorHandler: "gone" }],
    schema,
    handlers: { parse: () => offers("1", "x", "3") },
    errorHandlers: { gone: () => offers("4") },
    stateDir: scratch(),
    incremental: true,
  });
  expect([items.map(({ offer }) => offer.price).sort(), stats.dropped]).toEqual([[1, 3, 4], 1]);
  expect(items.filter(({ change }) => change === "new")).toHaveLength(2);
  expect(warnings).toEqual([expect.stringMatching(`^${site.origin}/ .* offer.price: `)]);
});

test("async callbacks have ended before onClose, and an error in one is a warning", async () => {
  const site = await serve({ "/": "" });
  const log = [];
  const { warnings } = await run({
    startUrls: [site.origin, `${site.origin}/gone`],
    onItem: () => sleep(100).then(() => Promise.reject(new Error(`item ${log.push("item")}`))),
    onError: () => sleep(300).then(() => log.push("error")),
    onClose: () => log.push("close"),
  });
  expect([log.toSorted(), log.at(-1)]).toEqual([["close", "error", "item"], "close"]);
  expect(warnings).toContainEqual(expect.stringContaining("on.item: item"));
});

test("a running spider shows its stats, pauses, and goes on", async () => {
  const site = await serve({ "*": "" });
  const spider = defineSpider({
    startUrls: () => times(20, (n) => `${site.origin}/${n}`).values(),
    handlers: { parse: url },
    onItem: () => spider.stats.pages === 3 && spider.pause(),
    perHost: 1,
    stateDir: scratch(),
    logger: recordingLogger(),
    handleSignals: false,
  });
  const starting = spider.start();
  spider.pause();
  expect(await starting).toMatchObject({ paused: true, stats: { pages: 0 } });
  expect([(await spider.start()).paused, spider.stats.pages < 20]).toEqual([true, true]);
  expect((await spider.start()).items).toHaveLength(20);
});

test("many spiders at once add one listener for each signal", async () => {
  const site = await serve({ "*": () => sleep(100, "") });
  const [before, counts] = [process.listenerCount("SIGINT"), new Set()];
  const onItem = () => counts.add(process.listenerCount("SIGINT") - before);
  await Promise.all(times(15, () => run({ startUrls: [site.origin], handleSignals: true, onItem })));
  expect([[...counts], process.listenerCount("SIGINT")]).toEqual([[1], before]);
});

test("pino gets the fields", async () => {
  const [site, lines] = [await serve({}), []];
  const logger = pino({}, { write: (line) => lines.push(JSON.parse(line)) });
  await toArray(defineSpider({ startUrls: [site.origin], handlers: { parse: url }, logger }).stream());
  expect(lines).toMatchObject([
    { level: 40, url: `${site.origin}/`, status: 404, msg: expect.stringContaining("404") },
  ]);
});

test("charset and parser reach the handler", async () => {
  const site = await serve({ "/": Buffer.from("<table><tr><td>caf\xe9</table>", "latin1") });
  const handlers = { parse: (page) => [page.css("td").text(), page.css("tbody").length] };
  const plain = await run({ startUrls: [site.origin], handlers });
  expect([plain.items, plain.warnings]).toEqual([["caf\uFFFD", 0], [expect.stringContaining("charset")]]);
  const told = await run({ startUrls: [site.origin], handlers, charset: "latin1", parser: "browser" });
  expect([told.items, told.warnings]).toEqual([["café", 1], []]);
});

describe("runHandler", () => {
  const page = {
    url: "https://shop.test/p/1",
    body: '<base href="/q/"><a href=2>é</a><img src=i.png><p>',
    meta: { shelf: 4 },
  };

  test("gives the items and the requests", async () => {
    function product(page) {
      page.follow([page.css("a, img, p"), null], { handler: "product" });
      return { name: page.css("a").text(), next: page.resolve("3"), shelf: page.request.meta.shelf };
    }
    const { items, requests } = await runHandler(defineSpider({ handlers: { product } }), "product", page);
    expect(items).toEqual([{ name: "é", next: "https://shop.test/q/3", shelf: 4 }]);
    expect(requests).toMatchObject(
      ["2", "i.png"].map((name) => ({ url: `https://shop.test/q/${name}`, handler: "product" })),
    );
  });

  test("rejects with the handler's own error, or for a name that is no handler's", async () => {
    const error = new RangeError("no price");
    const spider = defineSpider({ handlers: { product: () => Promise.reject(error) } });
    await expect(runHandler(spider, "product", page)).rejects.toBe(error);
    await expect(runHandler(spider, "prodcut", page)).rejects.toThrow('Unknown handler "prodcut"');
  });
});
