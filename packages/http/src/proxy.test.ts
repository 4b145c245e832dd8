import { createServer } from "node:https";
import { robots } from "@crawl/robots/plugin";
import { certificate } from "../../../test/certificate.ts";
import { BIN, node } from "../../../test/command.ts";
import { crawlWith } from "../../../test/engine.ts";
import { serveProxy } from "../../../test/proxy.ts";
import { html, listen, serve } from "../../../test/support.ts";
import { http } from "./index.ts";

test("proxies take turns, robots.txt included, and get their credentials", async () => {
  const [site, a, b] = await Promise.all([serve({ "/": html("", "/1", "/2"), "*": "" }), serveProxy(), serveProxy()]);
  await crawlWith(site.origin, {
    proxy: [a.url.replace("//", "//u:p@"), b.url.slice("http://".length)],
    plugins: robots(),
  });
  expect([a.asked[0], a.asked.length, b.asked.length, site.hits.length]).toEqual([
    `${site.origin}/robots.txt`,
    2,
    2,
    4,
  ]);
  expect(a.credentials[0]).toBe(`Basic ${btoa("u:p")}`);
});

test("a named session keeps to one proxy", async () => {
  const [site, a, b] = await Promise.all([serve({ "*": "" }), serveProxy(), serveProxy()]);
  const requests = [1, 2, 3].map((n) => ({ url: `${site.origin}/${n}`, session: "buyer" }));
  await crawlWith(requests, { proxy: [a.url, b.url] });
  expect([a.asked.length, b.asked.length]).toEqual([3, 0]);
});

test("a request's own proxy serves its robots.txt too, and false goes direct", async () => {
  const [site, direct, own, usual] = await Promise.all([
    serve({ "*": "" }),
    serve({ "*": "" }),
    serveProxy(),
    serveProxy(),
  ]);
  await crawlWith(
    [
      { url: site.origin, proxy: own.url },
      { url: direct.origin, proxy: false },
    ],
    { proxy: usual.url, plugins: robots() },
  );
  expect([own.asked.length, usual.asked.length, direct.hits.length]).toEqual([2, 0, 2]);
});

test("https goes through a tunnel, and is still verified", async () => {
  const [keys, proxy] = [certificate(), await serveProxy()];
  const host = `localhost:${await listen(createServer(keys, (_, response) => response.end()))}`;
  expect((await crawlWith(`https://${host}`, { proxy: proxy.url, tls: { ca: keys.cert } })).items).toHaveLength(1);
  expect(proxy.asked).toEqual([`CONNECT ${host}`]);
  expect((await crawlWith(`https://${host}`, { proxy: proxy.url })).failures[0].reason).toMatch(/TLS failed/);
});

test("a retry moves on from a proxy that is broken", async () => {
  const [site, broken, good] = await Promise.all([serve({ "*": "" }), serve({ "*": { status: 407 } }), serveProxy()]);
  expect((await crawlWith(site.origin, { proxy: [broken.origin, good.url] })).stats).toMatchObject({
    items: 1,
    retries: 1,
  });
});

test("the environment names the proxy, and the hosts that need none", async () => {
  const [site, proxy] = await Promise.all([serve({ "*": "" }), serveProxy()]);
  await node([BIN, "get", site.origin], { env: { HTTP_PROXY: proxy.url } });
  await node([BIN, "get", site.origin], { env: { http_proxy: proxy.url, no_proxy: "a.test,127.0.0.1" } });
  expect([proxy.asked.length, site.hits.length]).toEqual([2, 4]);
});

test.each(["key@", "key:@"])("a proxy gets the user name of %s, forwarding and tunnelling", async (user) => {
  const [keys, site, proxy] = [certificate(), await serve({ "*": "" }), await serveProxy()];
  const secure = `https://localhost:${await listen(createServer(keys, (_, response) => response.end()))}`;
  await crawlWith([site.origin, secure], { proxy: proxy.url.replace("//", `//${user}`), tls: { ca: keys.cert } });
  expect(proxy.credentials).toEqual([`Basic ${btoa("key:")}`, `Basic ${btoa("key:")}`]);
});

test("a proxy may itself speak TLS", async () => {
  const keys = certificate();
  const proxy = await serveProxy(keys);
  const secure = `https://localhost:${await listen(createServer(keys, (_, response) => response.end()))}`;
  const { items } = await crawlWith([(await serve({ "*": "" })).origin, secure], {
    proxy: proxy.url,
    tls: { ca: keys.cert },
  });
  expect([items.length, proxy.asked.length]).toEqual([2, 2]);
});

test("a proxy that is no URL is refused, without its password", () => {
  expect(() => http({ proxy: "socks4://ann:made/up@host:1" })).toThrow('"socks4://host:1" is not a proxy');
});

test("a proxy that cannot be reached fails with a code of its own", async () => {
  const closed = createServer();
  const proxy = `http://127.0.0.1:${await listen(closed)}`;
  closed.close();
  const { failures } = await crawlWith((await serve({})).origin, { proxy, retries: 0 });
  expect(failures).toMatchObject([{ error: { code: "EPROXY" }, reason: expect.stringMatching(/proxy .* refused/) }]);
});
