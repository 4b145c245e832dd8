import { robots } from "@crawl/robots/plugin";
import { sitemap } from "@crawl/sitemap/plugin";
import { crawlWith } from "../../../../test/engine.ts";
import { html, pathsOf, scratch, serve, sitemapOf } from "../../../../test/support.ts";

test("a second run replays everything but the errors", async () => {
  const site = await serve({
    "/sitemap.xml": sitemapOf("/", "/bounce", "/missing", "/down"),
    "/": html("", "/a"),
    "/a": html(""),
    "/bounce": ({ headers }) =>
      headers.cookie ? "" : { status: 302, headers: { location: "/bounce", "set-cookie": "a=1" } },
    "/down": { status: 500 },
  });
  const options = { cacheDir: scratch("cache"), retries: 0, plugins: [robots(), sitemap({ urls: [site.origin] })] };
  const first = await crawlWith([], options);
  site.hits.length = 0;
  site.routes["/down"] = "";
  const second = await crawlWith([], options);
  expect([pathsOf(first.items), pathsOf(second.items)]).toEqual([
    ["/", "/a", "/bounce"],
    ["/", "/a", "/bounce", "/down"],
  ]);
  expect(site.hits.map((hit) => hit.path).sort()).toEqual(["/down", "/missing"]);
});

test("a body that was left unread is not replayed to a request that wants it", async () => {
  const site = await serve({ "/": { headers: { "content-type": "application/pdf" }, body: Buffer.alloc(100_000) } });
  const options = { cacheDir: scratch("cache"), handlers: { parse: (page) => page.body.length } };
  const lengths = [];
  for (const markupOnly of [true, true, false, false])
    lengths.push(...(await crawlWith({ url: site.origin, markupOnly }, options)).items);
  expect([lengths, site.hits.length]).toEqual([[0, 0, 100_000, 100_000], 2]);
});
