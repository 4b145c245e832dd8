import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { audited, folderOf, links, sound } from "../../../../test/audit.ts";
import { serve, sitemapOf } from "../../../../test/support.ts";
import { siteFolder } from "./site-folder.ts";

function auditFolder(dir, baseUrl, options = { external: false }, spider = {}) {
  const site = siteFolder(dir, { baseUrl });
  return audited(site.startUrl, { root: site.baseUrl, ...options }, { plugins: [site], ...spider });
}

test("a folder answers as a static host does", async () => {
  const fine = [
    "about",
    "about.html?x=1",
    "guide",
    "guide/",
    "guide/index.html#part",
    "a%20b%23.html",
    "é.html",
    "/docs",
    "/blog/",
  ];
  const dir = folderOf({
    "index.html": sound("Home", links(...fine, "About.html", "about/", "files/", "guide#nowhere", "%zz")),
    "about.html": sound("About"),
    "guide/index.html": sound("Guide", `<p id="part">${links("../")}`),
    "a b#.html": sound("Odd"),
    "é.html": sound("Accent"),
    "files/a.txt": "",
    "404.html": sound("Not found"),
    "sitemap.xml": sitemapOf(
      ...["", "about", "guide/", "a%20b%23.html", "%C3%A9.html"].map((path) => `https://site.test/docs/${path}`),
    ),
  });
  expect((await auditFolder(dir, "https://site.test/docs")).found()).toEqual([
    ...["%zz", "About.html", "about/", "files/"].map((path) => `broken-link /docs/${path}`),
    "broken-fragment /docs/guide#nowhere",
  ]);
});

test("a file that no link leads to is audited too", async () => {
  const dir = folderOf({ "index.html": sound("Home"), "old/lost.html": sound("Lost", '<img alt="" src="i.png">') });
  expect((await auditFolder(dir)).found()).toEqual(["broken-asset /old/i.png", "orphan /old/lost.html"]);
});

test("nothing outside the folder is read", async () => {
  const dir = folderOf({
    "index.html": sound("Home", links("..%2Fsecret.html", "%2e%2e/secret.html", "out.html", "in.html")),
  });
  writeFileSync(join(dir, "../secret.html"), sound("Secret"));
  symlinkSync("../secret.html", join(dir, "out.html"));
  symlinkSync("index.html", join(dir, "in.html"));
  symlinkSync(".", join(dir, "loop"));
  const run = await auditFolder(dir);
  expect(run.found("broken-link", "unverified-link")).toEqual([
    "broken-link /..%2Fsecret.html",
    "broken-link /secret.html",
    "unverified-link /out.html",
  ]);
  expect(JSON.stringify(run)).not.toContain("Secret");
});

test("a folder's links to other hosts are checked, and its own host is not asked about its files", async () => {
  const [live, other] = [await serve({}), await serve({ "/fine": "ok" }, "127.0.0.2")];
  const dir = folderOf({
    "index.html": sound("Home", links(`${live.origin}/a`, `${other.origin}/fine`, `${other.origin}/gone`)),
    "a.html": sound("A"),
  });
  expect([(await auditFolder(dir, live.origin, {})).found(), live.hits]).toEqual([["broken-link /gone"], []]);
  expect((await auditFolder(dir, undefined, {})).found("unverified-link")).toHaveLength(3);
});

test("a folder without pages, or a base URL that is none, is refused", () => {
  expect(() => siteFolder(folderOf({ "a.md": "" }))).toThrow("There is no HTML file");
  expect(() => siteFolder(".", { baseUrl: "ftp://site.test/" })).toThrow("The base URL must be like");
});
