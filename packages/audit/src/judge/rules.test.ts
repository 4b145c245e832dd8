import { audited, links, sound, typed } from "../../../../test/audit.ts";
import { redirectTo, serve, sitemapOf, times } from "../../../../test/support.ts";

const canonical = (href) => `<link rel="canonical" href="${href}">`;
const alternate = (language, href) => `<link rel="alternate" hreflang="${language}" href="${href}">`;
const NOINDEX = '<meta name="robots" content="noindex">';

test("fragments are resolved as a browser does", async () => {
  const fine = [
    "id",
    "name",
    "caf%C3%A9",
    "café",
    "a%20b",
    "a b",
    "100%",
    "TOP",
    "",
    "/route",
    "!route",
    "id:~:text=x",
    ":~:text=x",
  ];
  const site = await serve({
    "/": sound(
      "Home",
      links(
        ...[...fine, "ID", "input", "inert"].map((id) => `/a#${id}`),
        "/moved#id",
        "/moved#lost",
        "/aimed#lost",
        "/refreshed#lost",
        "/f.pdf#page=2",
        "/gone#x",
        "#here",
      ),
    ),
    "/a": sound(
      "A",
      '<p id="id"><a name="name"></a><p id="café"><p id="a b"><p id="100%"><input name="input"><template><p id="inert"></template>',
    ),
    "/moved": redirectTo("/a"),
    "/refreshed": '<meta http-equiv="refresh" content="0; url=/a">',
    "/aimed": redirectTo("/a#id"),
    "/f.pdf": typed("application/pdf"),
  });
  expect((await audited(site.origin)).errors).toEqual([
    "broken-link /gone",
    ...["/#here", "/a#ID", "/a#inert", "/a#input", "/moved#lost"].map((url) => `broken-fragment ${url}`),
  ]);
});

test("references are resolved against their own page, <base> or stylesheet", async () => {
  const site = await serve({
    "/": sound(
      "Home",
      links("/x/a", "/x/b", "/y/a", "http://<host>/", "tel:1", "/cdn-cgi/l/email-protection#00"),
      '<link rel="stylesheet" href="/old.css">',
    ),
    "/x/a": sound("XA", links("near", "?q")),
    "/x/b": sound("XB", links("near", "?q"), '<base href="/z/">'),
    "/y/a": sound("YA", links("near", "?q")),
    "/old.css": redirectTo("/css/a.css"),
    "/css/a.css": typed("text/css", "@import 'deep/b.css';"),
    "/css/deep/b.css": typed("text/css", "p { background: url(i.png) }"),
  });
  const run = await audited(site.origin);
  expect(run.errors).toEqual([
    ...["/x/a?q", "/x/near", "/y/a?q", "/y/near", "/z/?q", "/z/near", "/"].map((url) => `broken-link ${url}`),
    "broken-asset /css/deep/i.png",
  ]);
  expect(run.findings.find(({ rule }) => rule === "broken-asset").from).toEqual([`${site.origin}/css/deep/b.css`]);
});

test("a finding counts every referring page once, and names the first 20 with their link text", async () => {
  const paths = times(25, (n) => `/p${n + 10}`);
  const pages = paths.map((path) => [path, sound(path, `<a href="/gone"></a><a href="/gone#x">From ${path}</a>`)]);
  const site = await serve({ "/": sound("Home", links(...paths)), ...Object.fromEntries(pages) });
  const run = await audited(site.origin);
  const from = paths.slice(0, 20).map((path) => site.origin + path);
  expect(run.items).toEqual([
    {
      rule: "broken-link",
      severity: "error",
      url: `${site.origin}/gone`,
      detail: "HTTP 404 Not Found",
      from,
      count: 25,
    },
  ]);
  expect(run.findings[0].texts[19]).toBe("From /p29");
});

test("loops are errors, chains are warnings, and one hop or a cookie's round trip is neither", async () => {
  const site = await serve({
    "/": sound(
      "Home",
      `${links("/one", "/two", "/loop", "/self", "/cookie", "/dead-end", "/refresh")}<img alt="" src="/loop.png">`,
    ),
    "/one": redirectTo("/a"),
    "/two": redirectTo("/one"),
    "/a": sound("A"),
    "/loop": redirectTo("/back"),
    "/back": redirectTo("/loop"),
    "/self": redirectTo("/self"),
    "/loop.png": redirectTo("/loop.png"),
    "/cookie": ({ headers }) => (headers.cookie ? sound("Cookie") : redirectTo("/set")),
    "/set": { status: 302, headers: { location: "/cookie", "set-cookie": "a=1" } },
    "/dead-end": redirectTo("/gone"),
    "/refresh": '<meta http-equiv="refresh" content="0; url=/a">',
  });
  expect((await audited(site.origin)).found()).toEqual([
    "broken-link /dead-end",
    "redirect-loop /loop",
    "redirect-loop /loop.png",
    "redirect-loop /self",
    "redirect-chain /two",
  ]);
});

test("many URLs that redirect to one missing page are each broken", async () => {
  const site = await serve({
    "/": sound("Home", links("/gone", "/a", "/b")),
    "/a": redirectTo("/gone"),
    "/b": redirectTo("/gone"),
  });
  expect((await audited(site.origin)).errors).toEqual(["broken-link /a", "broken-link /b", "broken-link /gone"]);
});

test("a soft 404 says so, or is the page that any address gives", async () => {
  const site = await serve({
    "/": sound("Home", `${links("/says", "/anything", "/article")}<script src="/app.js"></script>`),
    "/says": sound("Page not found | Shop"),
    "/article": sound("How to fix 404 not found errors"),
    "*": sound("Whoops"),
  });
  expect((await audited(site.origin)).found("soft-404")).toEqual([
    "soft-404 /anything",
    "soft-404 /app.js",
    "soft-404 /says",
  ]);
});

test("what an https page loads over http is mixed content, and a link is not", async () => {
  const body = sound(
    "Home",
    `${links("http://site.test/")}<img alt="" src="http://cdn.test/i.png"><script src="//cdn.test/s.js"></script>`,
  );
  const fetch = async ({ url }) => ({
    url,
    status: url.endsWith("/") ? 200 : 404,
    headers: { "content-type": "text/html" },
    body: Buffer.from(body),
  });
  const run = await audited(
    "https://site.test/",
    { external: false },
    { plugins: [{ name: "mock", stage: "render", fetch }] },
  );
  expect(run.found("mixed-content")).toEqual(["mixed-content /i.png"]);
});

test("markup's own faults, and duplicates among indexable pages only", async () => {
  const site = await serve({
    "/": sound("Home", links("/bare", "/a", "/b", "/copy", "/hidden", "/by-header")),
    "/bare": '<h1>One</h1><h1>Two</h1><img src="data:,">',
    "/a": sound("Twin", "same words"),
    "/b": sound("Twin", "same \n words<script>1</script>"),
    "/copy": sound("Twin", "same words", canonical("/a")),
    "/hidden": sound("Twin", "same words", NOINDEX),
    "/by-header": { headers: { "x-robots-tag": "noindex" }, body: sound("Twin", "same words") },
  });
  expect((await audited(site.origin)).found().sort()).toEqual([
    "alt-missing /bare",
    "content-duplicate /a",
    "content-duplicate /b",
    "description-duplicate /a",
    "description-duplicate /b",
    "description-missing /bare",
    "h1-multiple /bare",
    "title-duplicate /a",
    "title-duplicate /b",
    "title-missing /bare",
  ]);
});

test("canonicals must be indexable, and translations must name each other", async () => {
  const site = await serve({
    "/": sound("Home", links("/1", "/2", "/3", "/4"), canonical("/") + alternate("de", "/de") + alternate("en", "/")),
    "/de": sound("De", "", alternate("en", "/") + alternate("fr", "/fr") + alternate("it", "/it")),
    "/fr": sound("Fr"),
    "/1": sound("1", "", canonical("/gone")),
    "/2": sound("2", "", canonical("/old")),
    "/3": sound("3", "", canonical("/hidden")),
    "/4": sound("4", "", canonical("/1")),
    "/old": redirectTo("/"),
    "/hidden": sound("Hidden", "", NOINDEX),
  });
  const run = await audited(site.origin);
  expect(run.errors).toEqual(["broken-link /gone", "broken-link /it"]);
  expect(run.found("canonical-not-indexable", "hreflang-no-return")).toEqual([
    ...times(4, (n) => `canonical-not-indexable /${n + 1}`),
    "hreflang-no-return /de",
  ]);
});

test("a Link header names canonicals and translations too, whatever the <base>", async () => {
  const sent = (link, name, head) => ({ headers: { "content-type": "text/html", link }, body: sound(name, "", head) });
  const site = await serve({
    "/": sent('</api>; rel="https://api.w.org/", <de>; title="a, b"; REL=alternate; hreflang="de"', "Home"),
    "/de": sent("<gone>; rel=canonical", "De", '<base href="/elsewhere/">'),
  });
  expect((await audited(site.origin)).found()).toEqual([
    "broken-link /gone",
    "canonical-not-indexable /de",
    "hreflang-no-return /",
  ]);
});

const listedSite = (more = {}) =>
  serve((origin) => ({
    "/robots.txt": "User-agent: *\nDisallow: /blocked\nSitemap: /map.xml",
    "/map.xml": sitemapOf(
      ...["/", "/a", "/orphan", "/behind", "/gone", "/old", "/blocked"].map((path) => origin + path),
    ),
    "/": sound("Home", links("/old", "/unlisted", "/unlisted#top"), '<link rel="icon" href="/i.png">'),
    "/i.png": typed("image/png"),
    "/old": redirectTo("/a", 301),
    "/a": sound("A", links("/a")),
    "/unlisted": sound("Unlisted"),
    "/orphan": sound("Orphan", links("/behind")),
    "/behind": sound("Behind"),
    ...more,
  }));

test("the sitemap is compared with the links", async () => {
  const run = await audited((await listedSite()).origin);
  expect(run.found()).toEqual([
    "sitemap-not-indexable /blocked",
    "sitemap-not-indexable /gone",
    "sitemap-not-indexable /old",
    "orphan /behind",
    "orphan /orphan",
    "not-in-sitemap /unlisted",
  ]);
  const facts = (path) => ["status", "inlinks", "clicks"].map((fact) => run.row(path)[fact]);
  expect(["/", "/old", "/a", "/unlisted", "/behind", "/gone"].map(facts)).toEqual([
    [200, 0, 0],
    [301, 1, 1],
    [200, 1, 1],
    [200, 1, 1],
    [200, 1, null],
    [404, 0, null],
  ]);
  expect(run.links[0]).toEqual({
    from: run.row("/").url,
    url: run.row("/i.png").url,
    text: "",
    kind: "image",
    status: 200,
  });
});

test.each([
  ["a limit", {}, { maxPages: 5 }],
  ["a page that fails", { "/a": { status: 500 } }, {}],
  [
    "a sitemap that fails",
    { "/robots.txt": "Sitemap: /map.xml\nSitemap: /more.xml", "/more.xml": { status: 500 } },
    {},
  ],
])("after %s, the whole-site rules are silent and say so", async (_, routes, spider) => {
  const run = await audited((await listedSite(routes)).origin, {}, spider);
  expect(run.found("orphan", "not-in-sitemap")).toEqual([]);
  expect(run.notes.join()).toContain("Not checked: orphan and not-in-sitemap");
});

test.each([
  ["is cut short", (origin) => sitemapOf(origin).slice(0, -9)],
  ["has a bad date", (origin) => sitemapOf(origin).replace("</loc>", "</loc><lastmod>yesterday</lastmod>")],
  ["has a relative URL", () => sitemapOf("/")],
  ["is a page", () => sound("Not a sitemap")],
  ["is named but missing", () => ({ status: 404 })],
])("a sitemap that %s is invalid", async (_, body) => {
  const site = await serve((origin) => ({
    "/robots.txt": "Sitemap: /map.xml",
    "/map.xml": body(origin),
    "/": sound("Home"),
  }));
  expect((await audited(site.origin)).found("sitemap-invalid")).toEqual(["sitemap-invalid /map.xml"]);
});

test("a site that is closed to search engines is still read, and the audit says what it left out", async () => {
  const closed = '<meta name="robots" content="noindex, nofollow">';
  const site = await serve({ "/": sound("Home", links("/a"), closed), "/a": sound("A", links("/gone"), closed) });
  const run = await audited(site.origin);
  expect(run.errors).toEqual(["broken-link /gone"]);
  expect(run.notes.join()).toContain("no page is indexable");
});

test("ignore, baseline and failOn decide the verdict", async () => {
  const { origin } = await serve({ "/": sound("Home", `${links("/x", "/y")}<h1></h1>`) });
  const known = (path) => ({ rule: "broken-link", url: origin + path });
  const choices = [
    {},
    { failOn: "never" },
    { baseline: [known("/x")] },
    { baseline: [known("/x")], ignore: [{ rule: "broken-link", url: /y$/g }] },
    { ignore: [{ rule: "broken-link" }], failOn: "warning" },
  ];
  const runs = await Promise.all(choices.map((options) => audited(origin, options)));
  expect(runs.map(({ passed, items }) => `${passed} ${items.length}`)).toEqual([
    "false 3",
    "true 3",
    "false 3",
    "true 2",
    "false 1",
  ]);
  await expect(audited(origin, { ignore: [{ rule: "broken" }] })).rejects.toThrow('There is no rule "broken"');
});

test("the site's own 403 is broken, but its 408 and 429 are unverified", async () => {
  const failing = { "/403": { status: 403 }, "/408": { status: 408 }, "/429": { status: 429 } };
  const site = await serve({ "/": sound("Home", links(...Object.keys(failing))), ...failing });
  expect((await audited(site.origin)).found()).toEqual([
    "broken-link /403",
    "unverified-link /408",
    "unverified-link /429",
  ]);
});

test("a translation need only name a page's canonical address, and that is no link to it", async () => {
  const translated = canonical("/") + alternate("de", "/de");
  const site = await serve({
    "/": sound("Home", links("/print", "#top"), translated),
    "/print": sound("Home", "", translated),
    "/de": sound("De", "", alternate("en", "/")),
  });
  const run = await audited(site.origin);
  expect([run.found("hreflang-no-return"), run.row("/").inlinks, run.row("/de").inlinks]).toEqual([[], 0, 0]);
  expect(run.links.filter(({ kind }) => kind === "link").map(({ text }) => text)).toEqual(["to /print"]);
});

test("a sign-out link is not followed, and hides no page from the whole-site rules", async () => {
  const site = await listedSite({ "/unlisted": sound("Unlisted", links("/logout")) });
  const { found, notes } = await audited(site.origin);
  expect([found("not-in-sitemap"), site.hitsOn("/logout"), notes]).toEqual([
    ["not-in-sitemap /unlisted"],
    [],
    ["Not checked: 1 sign-out link."],
  ]);
});

test("pages that differ only in their pictures are not duplicates", async () => {
  const photo = (name) => sound("Photo", `<img alt="" src="/${name}.png">`);
  const site = await serve({
    "/": sound("Home", links("/1", "/2", "/3")),
    "/1": photo("a"),
    "/2": photo("b"),
    "/3": photo("b"),
  });
  expect((await audited(site.origin)).found("content-duplicate")).toEqual([
    "content-duplicate /2",
    "content-duplicate /3",
  ]);
});

test("a page that is named like a file is crawled all the same", async () => {
  const site = await serve({
    "/": sound("Home", links("/wiki/Node.js")),
    "/wiki/Node.js": typed("text/html", sound("Node", links("/gone"))),
  });
  expect((await audited(site.origin)).errors).toEqual(["broken-link /gone"]);
});
