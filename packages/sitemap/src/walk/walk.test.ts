import { gzipSync } from "node:zlib";
import { redirectTo, serve, toArray } from "../../../../test/support.ts";
import manifest from "../../package.json" with { type: "json" };
import { walkSitemaps } from "../index.ts";

const NS = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';
const urlset = (...locs) => `<urlset ${NS}>${locs.map((loc) => `<url><loc>${loc}</loc></url>`).join("")}</urlset>`;
const index = (...locs) =>
  urlset(...locs)
    .replaceAll("urlset", "sitemapindex")
    .replaceAll("url>", "sitemap>");

async function walk(routes, path = "", options = {}) {
  const site = await serve(routes);
  const warnings = [];
  const sitemaps = [];
  const listeners = { onWarning: ({ message }) => warnings.push(message), onSitemap: (one) => sitemaps.push(one) };
  const entries = await toArray(walkSitemaps(site.origin + path, { ...listeners, ...options }));
  return { site, warnings, sitemaps, paths: entries.map(({ loc }) => new URL(loc).pathname) };
}

test("goes from robots.txt through indexes, and ends cycles, also through redirects", async () => {
  const routes = {
    "/robots.txt": "Sitemap: /index",
    "/index": index("/index", "/back", "/one", "/again", "/gone", "/two"),
    "/back": redirectTo("/index"),
    "/again": redirectTo("/one"),
    "/one": gzipSync(urlset("/a")),
    "/two": { headers: { "content-encoding": "gzip" }, body: gzipSync(gzipSync(urlset("/b"))) },
  };
  expect(await walk(routes)).toMatchObject({ paths: ["/a", "/b"], warnings: [expect.stringMatching(/gone.*404/)] });
});

test("tries the usual paths in silence, and stops at the first sitemap", async () => {
  const { paths, warnings, site } = await walk({ "/sitemap_index.xml": urlset("/a"), "*": "<html>Home" }, "/docs/");
  expect([paths, warnings]).toEqual([["/a"], []]);
  expect(site.hits.map(({ path }) => path)).toEqual([
    "/docs/",
    "/robots.txt",
    "/sitemap.xml",
    "/sitemap_index.xml",
    ...["sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "wp-sitemap.xml"].map((name) => `/docs/${name}`),
  ]);
});

test.each(["/docs/v1.2", "/docs/v1.2/", "/docs/v1.2/index.html?a"])(
  "from %s, the folder's sitemap is read besides the site's",
  async (path) => {
    const routes = { "/wp-sitemap.xml": urlset("/a"), "/docs/v1.2/sitemap-index.xml": urlset("/b"), [path]: "<html>" };
    expect(await walk(routes, path)).toMatchObject({ paths: ["/a", "/b"], warnings: [] });
    const listing = { ...routes, "/robots.txt": "Sitemap: /wp-sitemap.xml" };
    expect(await walk(listing, path)).toMatchObject({ paths: ["/a", "/b"], warnings: [] });
  },
);

test("a password in the address is sent to its origin, and printed nowhere", async () => {
  const other = await serve({});
  const site = await serve({ "/sitemap.xml": index("/gone", `${other.origin}/gone`) });
  const warnings = [];
  await toArray(walkSitemaps(site.origin.replace("//", "//me:s%40cret@"), { onWarning: (one) => warnings.push(one) }));
  expect(site.hits.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill(`Basic ${btoa("me:s@cret")}`));
  expect(other.hits[0].headers.authorization).toBeUndefined();
  expect([warnings.length, JSON.stringify(warnings)]).toEqual([2, expect.not.stringContaining("cret")]);
});

test("a site with no sitemap differs from an empty sitemap", async () => {
  expect(await walk({})).toMatchObject({ sitemaps: [], warnings: [expect.stringMatching(/No sitemap was found/)] });
  expect(await walk({ "/sitemap.xml": urlset() })).toMatchObject({ sitemaps: [{ pages: 0 }], warnings: [] });
});

test("a robots.txt that was named and lists nothing gives a warning", async () => {
  expect((await walk({ "/robots.txt": "" }, "/robots.txt")).warnings).toEqual([
    expect.stringMatching(/lists no sitemap/),
  ]);
});

test("follow and maxIndexDepth pick among the children of indexes only", async () => {
  const routes = {
    "/robots.txt": "Sitemap: /top",
    "/top": index("/in1", "/out", "/in2"),
    "/in1": urlset("/a"),
    "/in2": index("/in3"),
  };
  const { paths, warnings } = await walk(routes, "", { follow: /\/in/g, maxIndexDepth: 1 });
  expect([paths, warnings]).toEqual([["/a"], [expect.stringMatching(/in2.*maxIndexDepth.*sitemapMaxIndexDepth/)]]);
});

test("a 503 and a broken connection are retried, with no URL cut or repeated", async () => {
  let tries = 0;
  const flaky = (request, response) => {
    const body = `http://${request.headers.host}/a\nhttp://${request.headers.host}/bcd`;
    if (++tries !== 2) return tries === 1 ? { status: 503 } : body;
    response.write(body.slice(0, -1), () => setTimeout(() => response.destroy(), 50));
  };
  expect(await walk({ "/s": flaky }, "/s")).toMatchObject({ paths: ["/a", "/bcd"], warnings: [] });
});

test("silence times out, and the other sitemaps are still read", async () => {
  const stall = (_, response) => void response.write(urlset("/a").slice(0, -3));
  const routes = { "/s": index("/stall", "/b"), "/stall": stall, "/b": urlset("/b") };
  const { paths, warnings } = await walk(routes, "/s", { timeoutMs: 500, retries: 0 });
  expect([paths, warnings]).toEqual([["/a", "/b"], [expect.stringMatching(/stall.*timeoutMs/)]]);
});

test("a signal ends the walk with its reason", async () => {
  const controller = new AbortController();
  const routes = { "/s": () => controller.abort(new Error("enough")) };
  await expect(walk(routes, "/s", { signal: controller.signal })).rejects.toThrow("enough");
});

test("a custom fetch gets the headers, but no credentials for another origin", async () => {
  const sent = [];
  const fetch = async (_, { headers }) => new Response(sent.push(headers) === 1 ? index("//other.test/s") : urlset());
  const secrets = { authorization: "a", cookie: "b", "x-api-key": "c", "x-csrf-token": "d", "x-session": "e" };
  await toArray(walkSitemaps("https://site.test/s", { fetch, headers: { ...secrets, Accept: "*/*" } }));
  const harmless = { accept: "*/*", "user-agent": `crawl-sitemap/${manifest.version}` };
  expect(sent).toEqual([{ ...secrets, ...harmless }, harmless]);
});

test("a bad address or limit is refused", async () => {
  await expect(walkSitemaps("site.test").next()).rejects.toThrow(/full URL/);
  await expect(walkSitemaps([], { maxIndexDepth: -1 }).next()).rejects.toThrow(/maxIndexDepth/);
});
