import { defineAudit } from "@crawl/jobs";
import { audited, folderOf, links, sound, typed } from "../../../test/audit.ts";
import { recordingLogger, redirectTo, scratch, serve } from "../../../test/support.ts";

const run = (target, options = {}) =>
  defineAudit({ target, logger: recordingLogger(), retryDelayMs: 1, ...options }).start();
const sized = (length) => ({
  headers: { "content-type": "image/png", "content-length": length },
  body: "x".repeat(length),
});

test("an empty asset is broken, but an answer to HEAD does not show that", async () => {
  const images = ["empty", "full", "pixel"].map((name) => `<img alt="" src="/${name}.png">`).join("");
  const site = await serve({
    "/": sound("Home", `${images}<table background="/tile.png"></table>`, '<link rel="stylesheet" href="/a.css">'),
    "/a.css": typed("text/css", ""),
    "/empty.png": sized(0),
    "/full.png": ({ method }) => sized(method === "HEAD" ? 0 : 5),
    "/pixel.png": { status: 204, headers: { "content-type": "image/png", "content-length": 0 } },
  });
  expect((await audited(site.origin)).errors).toEqual(
    ["/a.css", "/empty.png", "/tile.png"].map((path) => `broken-asset ${path}`),
  );
  const { items } = await run(
    folderOf({ "index.html": sound("Home", images), "empty.png": "", "full.png": "x", "pixel.png": "x" }),
  );
  expect([...items].map(({ url, detail }) => [url, detail])).toEqual([
    ["https://site.invalid/empty.png", "The file is empty"],
  ]);
});

test("a GET form's action is broken only if it is missing, and is neither crawled nor used to sign out", async () => {
  const forms = ["/gone", "/search", "/needs-query", "/logout", "#"].map(
    (action) => `<form action="${action}"></form>`,
  );
  const site = await serve({
    "/": sound("Home", `${forms.join("")}<form method="post" action="/post"></form>`),
    "/search": "Results",
    "/needs-query": { status: 400 },
  });
  const { found, notes } = await audited(site.origin);
  expect([found(), notes.join()]).toEqual([["broken-link /gone"], expect.not.stringContaining("whole site")]);
  const methods = (path) => site.hitsOn(path).map(({ method }) => method);
  expect(["/search", "/logout", "/post"].map(methods)).toEqual([["HEAD"], [], []]);
});

test("a duplicate id is warned of only if a link points at it", async () => {
  const ids = '<p id="café"><p id="café"><p id="unused"><p id="unused"><a id="both" name="both"></a>';
  const site = await serve({ "/": sound("Home", links("/a#caf%C3%A9", "/a#both")), "/a": sound("A", ids) });
  expect((await audited(site.origin)).found()).toEqual(["id-duplicate /a#caf%C3%A9"]);
});

test("a return link in the sitemap answers an hreflang", async () => {
  const alternate = (tag, language, href) => `<${tag} rel="alternate" hreflang="${language}" href="${href}"/>`;
  const namespaces = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml"';
  const site = await serve((origin) => ({
    "/sitemap.xml": `<urlset ${namespaces}><url><loc>${origin}/de</loc>${alternate("xhtml:link", "en", `${origin}/`)}</url></urlset>`,
    "/": sound("Home", links("/de", "/fr"), alternate("link", "de", "/de") + alternate("link", "fr", "/fr")),
    "/de": sound("De"),
    "/fr": sound("Fr"),
  }));
  const { findings } = await audited(site.origin);
  expect(findings.find(({ rule }) => rule === "hreflang-no-return").detail).toBe(
    `No hreflang link back from ${site.origin}/fr`,
  );
});

const FORM = '<form method="post"><input name="user"><input type="password" name="pass"></form>';
const WALL = "login-required";
test.each([
  ["a log-in in place of every page", WALL, { "*": sound("Welcome", FORM) }],
  [
    "a redirect to a log-in",
    WALL,
    { "/": redirectTo("/u/in"), "/u/in": sound("Sign in", FORM + links("/terms")), "/terms": sound("Terms") },
  ],
  [
    "a log-in in German",
    WALL,
    { "/anmelden": sound("Anmelden", FORM + links("/agb")), "/agb": sound("AGB"), "*": redirectTo("/anmelden") },
  ],
  ["single sign-on", WALL, { "/": redirectTo("/sso/start"), "/sso/start": sound("Who are you?") }],
  [
    "a home page with a log-in box",
    "completed",
    { "/": sound("Home", FORM + links("/a")), "/a": sound("A"), "*": redirectTo("/") },
  ],
  [
    "such a page behind a redirect",
    "completed",
    { "/": redirectTo("/en/"), "/en/": sound("Home", FORM + links("/a")), "/a": sound("A") },
  ],
])("%s ends as %s", async (_, expected, routes) => {
  const { reason, passed } = await run((await serve(routes)).origin);
  expect([reason, passed]).toEqual([expected, expected !== WALL]);
});

test.each([
  [links("https://tea.test/docs/a.html", "https://tea.test/docs/b/", "https://other.test/"), "https://tea.test/docs/"],
  [links("/docs/a.html", "/docs/b/"), "https://example.com/docs/"],
  ['<link rel="canonical" href="https://tea.test/">', "https://tea.test/"],
  [links("https://other.test/", "https://other.test/c/", "/gone"), undefined],
])("a folder with %s suggests the base URL %s", async (body, base) => {
  const logger = recordingLogger();
  await run(folderOf({ "index.html": sound("Home", body), "a.html": sound("A"), "b/index.html": sound("B") }), {
    external: false,
    logger,
  });
  expect(/--base-url (\S+)/.exec(logger.notes.join(" "))?.[1]).toBe(base);
});

test("other hosts' good answers are remembered in the state folder, until they are too old", async () => {
  const other = await serve({ "/good": "ok", "/far": redirectTo("/near"), "/near": redirectTo("/good") });
  const site = await serve({ "/": sound("Home", links(`${other.origin}/good`, `${other.origin}/far`)) });
  const stateDir = scratch("state");
  const night = async (options) => {
    other.hits.length = 0;
    const { items } = await run(site.origin, { stateDir, ...options });
    return [[...items].map(({ rule }) => rule), [...new Set(other.hits.map(({ path }) => path))].sort()];
  };
  await night();
  expect(await night()).toEqual([["redirect-chain"], []]);
  site.routes["/"] += links(`${other.origin}/bad`);
  await night();
  expect(await night()).toEqual([
    ["broken-link", "redirect-chain"],
    ["/bad", "/robots.txt"],
  ]);
  expect((await night({ maxAgeMs: 0 }))[1]).toContain("/good");
});
