import { audited, links, sound, typed } from "../../../../test/audit.ts";
import { redirectTo, serve, times } from "../../../../test/support.ts";
import { successors } from "./successors.ts";

const NOINDEX = '<meta name="robots" content="noindex">';
const MOVE = ["page-lost", "page-deindexed", "page-sent-home"];

test("each old address is tried on the audited site, and the old host is never asked", async () => {
  const old = await serve({ "*": sound("Old") });
  const site = await serve({
    "/robots.txt": `User-agent: *\nDisallow: /blocked\nSitemap: ${old.origin}/sitemap.xml`,
    "/": sound("Home", links("/new/kettles/", `${old.origin}/kettles.html`)),
    "/new/kettles/": sound("Kettles"),
    "/unlinked": sound("Unlinked"),
    "/unlinked?utm_source=x": sound("Unlinked"),
    "/moved": redirectTo("/new/kettles/", 301),
    "/back": redirectTo(`${old.origin}/back`),
    "/to-hidden": redirectTo("/was-hidden"),
    "/to-nothing": redirectTo("/nothing"),
    "/was-hidden": sound("Hidden", "", NOINDEX),
    "/loop": redirectTo("/loop"),
    "/kept.pdf": typed("application/pdf"),
    ...Object.fromEntries(["/retired", "/index.html", "/went-home"].map((path) => [path, redirectTo("/")])),
  });
  const paths =
    "/ /unlinked /unlinked?utm_source=x /moved /back /to-hidden /to-nothing /loop /blocked /kept.pdf /lost.pdf";
  const rows = [
    ...[...paths.split(" "), "/retired", "/index.html", "/logout", "/gone?utm_source=x"].map((url) => ({ url })),
    { url: "/kettles.html", title: "Kettles" },
    { url: "/was-hidden", indexable: false },
    { url: "/was-broken", status: 404 },
    { url: "/led-to-broken", status: 301, redirect: `${old.origin}/was-broken` },
    { url: "/went-home", status: 301, redirect: `${old.origin}/` },
    { url: "/app.3f2a.js", type: "text/javascript" },
  ];
  const before = [...rows.map((row) => ({ ...row, url: old.origin + row.url })), "https://video.test/watch"];
  const { found, findings, notes } = await audited(site.origin, { before });
  expect(found(...MOVE, "broken-link", "redirect-loop")).toEqual([
    ...["/gone?utm_source=x", "/kettles.html", "/loop", "/lost.pdf", "/to-nothing"].map((path) => `page-lost ${path}`),
    "page-deindexed /blocked",
    "page-deindexed /to-hidden",
    "page-sent-home /retired",
  ]);
  expect(findings[1].detail).toBe(`HTTP 404 Not Found. Its new address may be ${site.origin}/new/kettles/`);
  expect([old.hits, site.hitsOn("/logout"), site.hitsOn("/").length > 0]).toEqual([[], [], true]);
  expect(notes).toContain("Not checked: 1 earlier URL outside the site, such as https://video.test/watch.");
});

test("a redesign on one host is compared too, and a limit says what it left out", async () => {
  const site = await serve({ "/": sound("Home", links("/a")), "/a": sound("A") });
  const before = ["/a", "/b"].map((path) => site.origin + path);
  expect((await audited(site.origin, { before })).found(...MOVE)).toEqual(["page-lost /b"]);
  const { notes } = await audited(site.origin, { before }, { maxPages: 1 });
  expect(notes).toContain("Not checked: 2 earlier URLs, for a limit or a filter.");
});

const pagesOf = (titles) => Object.entries(titles).map(([path, title]) => ({ url: `https://a.test${path}`, title }));
const OLD = {
  "/p.php?id=7": "Assam tea | Old Shop",
  "/2020/03/brewing-guide.html": "",
  "/help/returns-and-refunds": "Returns and refunds | Old Shop",
  "/kettle-red": "Red kettle | Old Shop",
  "/annual-report-2023": "Annual report 2023 | Old Shop",
  "/v1/install": "Installing | Old Shop",
  "/blog/intro": "Our blog | Old Shop",
  "/docs/intro": "Introduction | Old Shop",
  "/caf%C3%A9.html": "",
};
const NEW = {
  "/teas/assam/": "Assam Tea – New Shop",
  "/guides/brewing-guide/": "How to brew – New Shop",
  "/help/refunds-and-returns-policy/": "Refunds and returns policy – New Shop",
  "/kettle-blue": "Blue kettle – New Shop",
  "/annual-report-2024": "Annual report 2024 – New Shop",
  "/v2/install": "Install – New Shop",
  "/v3/install": "Install – New Shop",
  "/docs/intro": "Introduction – New Shop",
  "/cafe/": "Coffee – New Shop",
};

test.each([
  ["/p.php?id=7", "/teas/assam/"],
  ["/2020/03/brewing-guide.html", "/guides/brewing-guide/"],
  ["/help/returns-and-refunds", "/help/refunds-and-returns-policy/"],
  ["/caf%C3%A9.html", "/cafe/"],
  ...["/kettle-red", "/annual-report-2023", "/v1/install", "/blog/intro"].map((path) => [path, undefined]),
])("the successor of %s is %s", (path, expected) => {
  expect(successors(pagesOf(OLD), pagesOf(NEW))(`https://a.test${path}`)).toBe(expected && `https://a.test${expected}`);
});

test("thousands of pages that share their words each find their own successor", () => {
  const site = (prefix) =>
    times(3000, (n) => ({ url: `https://a.test/${prefix}${n}`, title: `${prefix} Product ${n} page` }));
  const successorOf = successors(site("old/"), site("new/"));
  expect(times(3000).filter((n) => successorOf(`https://a.test/old/${n}`) !== `https://a.test/new/${n}`)).toEqual([]);
});
