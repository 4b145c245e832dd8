import { text } from "node:stream/consumers";
import { politeness, scope } from "@crawl/core";
import { crawlWith } from "../../../test/engine.ts";
import { html, pathsOf, redirectTo, scratch, serve } from "../../../test/support.ts";

test("a page has its chain, and is handled once however many chains end on it", async () => {
  const site = await serve({
    "/a": redirectTo("/b", 301),
    "/b": redirectTo("/end#top"),
    "/c": redirectTo("/end"),
    "/end": "",
  });
  const handlers = { parse: (page) => ({ url: page.url, chain: page.request.redirects }) };
  const [{ chain }] = (await crawlWith(`${site.origin}/a`, { handlers })).items;
  expect(chain.map(({ status }) => status)).toEqual([301, 302]);
  for (const starts of [
    ["/a", "/c"],
    ["/a", "/c", "/end"],
  ]) {
    expect(pathsOf((await crawlWith(starts.map((path) => site.origin + path))).items)).toEqual(["/end"]);
  }
});

test("a chain that ends in an error fails the URL that it began with", async () => {
  const site = await serve({ "/a": redirectTo("/gone") });
  expect((await crawlWith(`${site.origin}/a`)).failures).toMatchObject([
    { url: `${site.origin}/a`, reason: expect.stringMatching(/404.*redirect to .*gone/) },
  ]);
});

test("a URL that redirected away can still be where another chain ends", async () => {
  const site = await serve({
    "/": (request) => (request.headers.cookie ? html("Home") : redirectTo("/consent")),
    "/consent": html("", "/accept"),
    "/accept": { status: 302, headers: { location: "/", "set-cookie": "ok=1" } },
  });
  expect(pathsOf((await crawlWith(site.origin)).items)).toEqual(["/", "/consent"]);
});

test.each([
  [301, "POST", "GET "],
  [302, "PUT", "PUT x"],
  [303, "PUT", "GET "],
  [307, "POST", "POST x"],
  [308, "POST", "POST x"],
])("a %d after a %s follows Fetch's rules", async (status, method, expected) => {
  const site = await serve({
    "/": redirectTo("/to", status),
    "/to": async (request) => `${request.method} ${await text(request)}`,
  });
  const handlers = { parse: (page) => Buffer.from(page.body).toString() };
  expect((await crawlWith({ url: site.origin, method, body: "x" }, { handlers })).items).toEqual([expected]);
});

test("raw bytes in Location go back to the server as they came", async () => {
  const site = await serve({
    "/": (_, response) => void response.writeHead(302, { location: "/caf\xE9?q=\xC3\xA9" }).end(),
    "*": "",
  });
  expect(pathsOf((await crawlWith(site.origin)).items)).toEqual(["/caf%E9?q=%C3%A9"]);
});

test("credentials never cross origins, while other headers do", async () => {
  const other = await serve({ "*": "" });
  const site = await serve({ "/": redirectTo("/same"), "/same": redirectTo(other.origin) });
  const own = { Cookie: "a=1", "X-Api-Key": "k", "X-Own": "1" };
  await crawlWith(
    { url: site.origin, headers: own },
    { headers: { Authorization: "secret", "Accept-Language": "de" } },
  );
  expect(site.hits[1].headers).toMatchObject({ authorization: "secret", cookie: "a=1", "x-api-key": "k" });
  expect(Object.keys(other.hits[0].headers).filter((name) => /auth|cookie|^x-|language/.test(name))).toEqual([
    "accept-language",
    "x-own",
  ]);
});

test("requests have an honest User-Agent, and a Referer that tells other sites only the origin", async () => {
  const other = await serve({ "*": "" });
  const site = await serve({ "/from?q": html("", "/next", other.origin), "/next": "" });
  await crawlWith(`${site.origin}/from?q`);
  expect(site.hits[1].headers).toMatchObject({
    referer: `${site.origin}/from?q`,
    "user-agent": expect.stringMatching(/^crawl\/\d/),
  });
  expect(other.hits[0].headers.referer).toBe(`${site.origin}/`);
});

test("a loop and a bad Location fail their URLs with the cause", async () => {
  const site = await serve({ "/loop": redirectTo("/loop"), "/bad": redirectTo("http://[x") });
  const { failures } = await crawlWith([`${site.origin}/loop`, `${site.origin}/bad`], { maxRedirects: 3 });
  expect(failures.map(({ reason }) => reason).sort()).toEqual([
    expect.stringMatching(/not a URL/),
    expect.stringMatching(/maxRedirects/),
  ]);
  expect(site.hitsOn("/loop")).toHaveLength(4);
});

test("scope is checked on every hop, and a start URL's target joins it", async () => {
  const third = await serve({ "*": "" }, "127.0.0.3");
  const moved = await serve({ "/": html("", "/a", "/out"), "/a": "", "/out": redirectTo(third.origin) }, "127.0.0.2");
  const old = await serve({ "/": redirectTo(moved.origin) });
  const { items, skips } = await crawlWith(old.origin, { plugins: [scope(), politeness({ concurrency: 1 })] });
  expect([pathsOf(items), third.hits]).toEqual([["/", "/a"], []]);
  expect(skips).toMatchObject([{ url: `${third.origin}/`, reason: "offsite", from: `${moved.origin}/out` }]);
});

test("a given Host header holds on its own origin only", async () => {
  const other = await serve({ "*": "" });
  const site = await serve({ "/": redirectTo("/same"), "/same": redirectTo(other.origin) });
  await crawlWith({ url: site.origin, headers: { Host: "shop.test" } });
  expect([site.hits[1].headers.host, other.hits[0].headers.host]).toEqual(["shop.test", new URL(other.origin).host]);
});

test.each([
  ["http", "https", { cookie: "a=1", referer: "http://shop.test/" }],
  ["https", "http", {}],
])("from %s to %s on one host, the next hop gets %j", async (from, to, expected) => {
  const sent = [];
  function fetch({ url, headers: { cookie, referer } }) {
    const status = sent.push({ cookie, referer }) === 1 ? 302 : 200;
    return { url, status, headers: { location: `${to}://shop.test/end` }, body: new Uint8Array() };
  }
  const start = { url: `${from}://shop.test/a`, from: `${from}://shop.test/`, headers: { cookie: "a=1" } };
  await crawlWith(start, { plugins: { name: "no-network", stage: "cache", fetch } });
  expect(sent[1]).toEqual(expected);
});

const HOP = { method: "POST", body: "a=1" };
test.each([
  ["hop", { hop: HOP, headers: { location: "/sent" } }],
  ["the header :hop", { headers: { location: "/sent", ":hop": JSON.stringify(HOP) } }],
])("a plugin's redirect gives options for the next request in %s, and the cache keeps them", async (_, answer) => {
  const [site, cacheDir] = [await serve({ "/sent": { status: 404 } }), scratch()];
  const fetch = async (request, next) =>
    request.redirects ? next(request) : { url: request.url, status: 302, body: new Uint8Array(), ...answer };
  await crawlWith(site.origin, { cacheDir, plugins: [{ name: "form", stage: "render", fetch }] });
  await crawlWith(site.origin, { cacheDir });
  expect(site.hits.map(({ method, path }) => `${method} ${path}`)).toEqual(["POST /sent", "POST /sent"]);
});
