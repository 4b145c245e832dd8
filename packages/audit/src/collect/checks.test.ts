import { createServer } from "node:net";
import { audited, links, sound, typed } from "../../../../test/audit.ts";
import { listen, redirectTo, serve, times } from "../../../../test/support.ts";

const asked = (site) =>
  site.hits
    .filter(({ path }) => !/robots|sitemap|no-such/.test(path))
    .map(({ method, path }) => `${method} ${path}`)
    .sort();
const linkingTo = (...urls) => serve({ "/": sound("Home", links(...urls)) });

test("each reference is asked for once, and only pages and stylesheets are downloaded", async () => {
  const other = await serve(
    { "/page": sound("Other", links("/never")), "/x.css": typed("text/css", "@import 'never.css'") },
    "127.0.0.2",
  );
  const shared = `${links("/a", "/a#", "/b.pdf", "/i.png", `${other.origin}/page`, `${other.origin}/page#part`)}<img alt="" src="/i.png">`;
  const head = `<link rel="preload" href="/s.css"><link rel="stylesheet" href="/s.css"><link rel="stylesheet" href="${other.origin}/x.css">`;
  const site = await serve({
    "/": sound("Home", shared, head),
    "/a": sound("A", shared, head),
    "/b.pdf": typed("application/pdf"),
    "/i.png": typed("image/png"),
    "/s.css": typed("text/css", "@import 's.css'; p { background: url(i.png) }"),
  });
  expect((await audited(site.origin)).found()).toEqual([]);
  expect(asked(site)).toEqual(["GET /", "GET /a", "GET /s.css", "HEAD /b.pdf", "HEAD /i.png"]);
  expect(asked(other)).toEqual(["HEAD /page", "HEAD /x.css"]);
});

test("a refused HEAD is asked again by a GET whose body is left unread", async () => {
  const endless = (refuse) => (request, response) =>
    request.method === "HEAD" ? refuse(request) : void response.writeHead(200).write("x");
  const refusals = [400, 403, 404, 405, 500, 501].map((status) => [`/${status}`, endless(() => ({ status }))]);
  const routes = { ...Object.fromEntries(refusals), "/hang-up": endless(({ socket }) => void socket.destroy()) };
  const other = await serve({ ...routes, "/moved": redirectTo("/405") }, "127.0.0.2");
  const site = await linkingTo(...Object.keys(other.routes).map((path) => other.origin + path));
  expect((await audited(site.origin)).found()).toEqual([]);
});

test("another host's refusal is a warning, and only its plain answers are errors", async () => {
  const statuses = [400, 401, 403, 404, 410, 429, 451, 500, 503, 999];
  const other = await serve(
    {
      ...Object.fromEntries(statuses.map((status) => [`/${status}`, { status }])),
      "/robots.txt": "User-agent: *\nDisallow: /private",
      "/silent": () => {},
    },
    "127.0.0.2",
  );
  const site = await linkingTo(...[...statuses, "private", "silent"].map((path) => `${other.origin}/${path}`));
  const run = await audited(site.origin, {}, { timeoutMs: 1000, retries: 0 });
  expect(run.errors).toEqual(["broken-link /404", "broken-link /410", "broken-link /500"]);
  expect(run.found("unverified-link")).toEqual(
    ["400", "401", "403", "429", "451", "503", "999", "private", "silent"].map((path) => `unverified-link /${path}`),
  );
  expect(other.hitsOn("/private")).toEqual([]);
});

test("a host that refuses connections is broken, one whose robots.txt fails is unverified, and neither is waited for", async () => {
  const closed = createServer();
  const port = await listen(closed, "127.0.0.3");
  closed.close();
  const ailing = await serve({ "*": { status: 500 } }, "127.0.0.2");
  const failing = await serve({ "/robots.txt": { status: 404 }, "/0": "ok", "*": { status: 503 } }, "127.0.0.4");
  const urls = [`http://127.0.0.3:${port}`, ailing.origin, failing.origin].flatMap((origin) =>
    times(12, (n) => `${origin}/${n}`),
  );
  const run = await audited((await linkingTo(...urls)).origin);
  expect(run.findings.filter(({ rule }) => rule === "broken-link").map(({ url }) => url)).toEqual(
    urls.slice(0, 12).sort(),
  );
  expect(run.found("unverified-link")).toHaveLength(23);
});

test("another host's short Retry-After is waited out, and after a long one it is left alone", async () => {
  const busy = (seconds) => ({ status: 429, headers: { "retry-after": seconds } });
  const closed = await serve({ "/robots.txt": { status: 404 }, "*": busy("3600") }, "127.0.0.2");
  let asked = 0;
  const brief = await serve({ "/gone": () => (asked++ === 0 ? busy("1") : { status: 404 }) }, "127.0.0.3");
  const site = await linkingTo(`${brief.origin}/gone`, ...times(30, (n) => `${closed.origin}/${n}`));
  const run = await audited(site.origin);
  expect([run.errors, run.found("unverified-link").length]).toEqual([["broken-link /gone"], 30]);
  expect(closed.hits.length).toBeLessThan(10);
});

test("a proxy that is down makes no link broken", async () => {
  const closed = createServer();
  const port = await listen(closed);
  closed.close();
  const other = await serve({ "/": "ok" }, "127.0.0.2");
  const site = await linkingTo(other.origin);
  const proxy = `http://127.0.0.1:${port}`;
  const abroad = {
    name: "abroad",
    fetch: (request, next) => next(request.url.startsWith(other.origin) ? { ...request, proxy } : request),
  };
  expect((await audited(site.origin, {}, { plugins: [abroad] })).found()).toEqual(["unverified-link /"]);
});

test("names that are not found are broken, unless no other host answers at all", async () => {
  const other = await serve({ "/": "ok" }, "127.0.0.2");
  const unknown = times(3, (n) => `http://${n}.host.test/`);
  const notFound = Object.assign(new Error("Not found"), { code: "ENOTFOUND" });
  const fetch = (request, next) => (request.url.includes(".host.test") ? Promise.reject(notFound) : next(request));
  const rulesFor = async (...urls) =>
    (await audited((await linkingTo(...urls)).origin, {}, { plugins: [{ name: "no-dns", fetch }] })).found().join();
  expect(await rulesFor(...unknown, other.origin)).toBe("broken-link /,broken-link /,broken-link /");
  expect(await rulesFor(...unknown)).toBe("unverified-link /,unverified-link /,unverified-link /");
});

test("without external checks no other host is asked, by a link, a redirect or a sitemap", async () => {
  const other = await serve({}, "127.0.0.2");
  const site = await serve({
    "/robots.txt": `Sitemap: ${other.origin}/map.xml`,
    "/": sound("Home", `${links(other.origin, "/out")}<img alt="" src="/out.png">`),
    "/out": redirectTo(`${other.origin}/page`),
    "/out.png": redirectTo(`${other.origin}/image`),
  });
  const run = await audited(site.origin, { external: false });
  expect([run.errors, other.hits, run.notes[0]]).toEqual([[], [], "Not checked: 3 external URLs."]);
  expect((await audited(site.origin)).errors).toEqual(["broken-link /out", "broken-link /", "broken-asset /out.png"]);
});

test("the site's credentials stay with the site", async () => {
  const other = await serve({ "/": "ok" }, "127.0.0.2");
  const site = await serve({ "/": sound("Home", `${links(other.origin)}<img alt="" src="/i.png">`) });
  const run = await audited(site.origin.replace("//", "//me:secret@"));
  const sent = (server) => server.hits.some(({ path, headers }) => path !== "/robots.txt" && headers.authorization);
  expect([Boolean(site.hitsOn("/i.png")[0].headers.authorization), sent(other)]).toEqual([true, false]);
  expect(JSON.stringify(run)).not.toContain("secret");
});

test("pages outside `allow` are checked but not crawled, and denied URLs are left alone", async () => {
  const site = await serve({
    "/": sound(
      "Home",
      `${links("/docs/a", "/blog", "/gone", "/docs/old", "/docs/private", "/logout")}<img alt="" src="/private.png">`,
    ),
    "/docs/a": sound("A"),
    "/docs/old": redirectTo("/lost"),
    "/blog": sound("Blog", links("/never")),
  });
  const run = await audited(site.origin, { allow: /docs/, deny: /private/ });
  expect(run.errors).toEqual(["broken-link /docs/old", "broken-link /gone"]);
  expect(asked(site).filter((line) => /blog|private|never|logout/.test(line))).toEqual(["HEAD /blog"]);
  expect(run.notes.join()).toContain("did not read 2 pages");
});

test("under a depth limit, a page has its shortest way, and the links beyond are checked", async () => {
  const site = await serve({
    "/": sound("Home", links("/slow", "/quick")),
    "/quick": sound("Quick", links("/second")),
    "/second": sound("Second", links("/both")),
    async "/slow"() {
      for (let tries = 0; tries < 200 && site.hitsOn("/second").length === 0; tries++)
        await new Promise((done) => setTimeout(done, 10));
      await new Promise((done) => setTimeout(done, 100));
      return sound("Slow", links("/both"));
    },
    "/both": sound("Both", links("/gone", "/beyond")),
    "/beyond": sound("Beyond", links("/never")),
  });
  expect((await audited(site.origin, {}, { maxDepth: 2 })).errors).toEqual(["broken-link /gone"]);
});

test("a link with tracking parameters is judged by the page that it names", async () => {
  const site = await serve({
    "/": sound("Home", links("/a", "/gone", "/a?utm_source=x#nowhere", "/gone?utm_source=x", "/b?utm_source=x", "/b")),
    "/a": sound("A"),
    "/b?utm_source=x": sound("B"),
  });
  const run = await audited(site.origin);
  expect(run.found()).toEqual([
    "broken-link /gone",
    "broken-link /gone?utm_source=x",
    "broken-fragment /a?utm_source=x#nowhere",
  ]);
  expect(run.notes.join()).not.toContain("orphan");
});
