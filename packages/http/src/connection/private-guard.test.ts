import { crawlWith } from "../../../../test/engine.ts";
import { serveProxy } from "../../../../test/proxy.ts";
import { html, serve } from "../../../../test/support.ts";
import { PrivateGuard } from "./private-guard.ts";
import { Resolver } from "./resolver.ts";

// The guard alone opens no socket: these addresses are only strings that a made-up resolver gives.
const PUBLIC = "203.0.113.1";
function guardWith(answers, start = "shop.test") {
  const lookup = (name, _, callback) =>
    callback(
      null,
      [answers[name]].flat().map((address) => ({ address, family: 4 })),
    );
  const guard = new PrivateGuard(undefined, new Resolver(1000, lookup));
  guard.noteSeed(start);
  const resolve = (name) =>
    guard.addressesOf(name).then(
      ([{ address }]) => address,
      (error) => error.code,
    );
  return { guard, resolve };
}

test.each([
  "127.0.0.1",
  "10.1.2.3",
  "172.31.0.1",
  "192.168.0.1",
  "169.254.1.1",
  "100.64.0.1",
  "0.0.0.0",
  "::1",
  "fd00::1",
  "::ffff:10.0.0.1",
])("a crawl that starts in public refuses %s, by name or as a literal", async (address) => {
  const { guard, resolve } = guardWith({ "shop.test": PUBLIC, "inner.test": [PUBLIC, address] });
  expect([await resolve("inner.test"), await resolve("shop.test")]).toEqual(["CRAWL_PRIVATE_ADDRESS", PUBLIC]);
  await expect(guard.checkLiteral(address)).rejects.toThrow(/--allow-private/);
});

test("a start host that turns private later is refused", async () => {
  const answers = { "shop.test": PUBLIC };
  const { resolve } = guardWith(answers);
  await resolve("shop.test");
  answers["shop.test"] = "127.0.0.1";
  expect(await resolve("shop.test")).toBe("CRAWL_PRIVATE_ADDRESS");
});

test("a crawl that starts on a private host may go to others", async () => {
  expect(await guardWith({ "shop.test": "10.0.0.1", "wiki.test": "10.0.0.2" }).resolve("wiki.test")).toBe("10.0.0.2");
});

test("the guard acts before the connection is made", async () => {
  const site = await serve({ "*": html("") });
  const lookup = (_, __, callback) => callback(null, [{ address: "127.0.0.1", family: 4 }]);
  const urls = [site.origin, site.origin.replace("127.0.0.1", "shop.test")];
  const refused = await crawlWith(urls, { lookup, allowPrivate: false });
  expect([refused.stats.failures, site.hits]).toEqual([{ CRAWL_PRIVATE_ADDRESS: 2 }, []]);
  expect(refused.failures.map(({ permanent }) => permanent)).toEqual([true, true]);
  expect((await crawlWith(urls, { lookup })).items).toHaveLength(2);
});

test.each([{}, { seed: true }])("a request that a plugin adds later as %j cannot turn the guard off", async (claim) => {
  const site = await serve({ "*": "" });
  const lookup = (_, __, callback) => callback(null, [{ address: PUBLIC, family: 4 }]);
  const later = [{ url: site.origin, ...claim }];
  const plugins = {
    name: "later",
    // The start URL is only looked up, never connected to.
    fetch: async (request, next) => (request.url.includes("shop.test") ? { skip: "spared" } : next(request)),
    idle: (context) => context.add(later.splice(0)),
  };
  const { stats } = await crawlWith("http://shop.test/", { lookup, plugins });
  expect([stats.failures, site.hits]).toEqual([{ CRAWL_PRIVATE_ADDRESS: 1 }, []]);
});

test("the guard judges a literal address behind a proxy too", async () => {
  const [site, proxy] = [await serve({ "*": "" }), await serveProxy()];
  const { stats } = await crawlWith(site.origin, { proxy: proxy.url, allowPrivate: false });
  expect([stats.failures, proxy.asked]).toEqual([{ CRAWL_PRIVATE_ADDRESS: 1 }, []]);
});
