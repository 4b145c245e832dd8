import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crawl } from "../../../../test/command.ts";
import { html, parseLines, pathsOf, scratch, serve, sitemapOf } from "../../../../test/support.ts";

const pathsIn = async (...args) => pathsOf(parseLines((await crawl(...args)).stdout));

test("the command has guards, and takes frames and next pages", async () => {
  const { origin } = await serve({
    "/": `<link rel=next href=/2>${html("", "/a", "/a?utm_source=x", "/a?sort=1", "/logout")}<iframe src=/f></iframe>`,
    "*": html(""),
  });
  expect(await pathsIn(origin, "--ignore-param", "so*")).toEqual(["/", "/2", "/a", "/f"]);
  expect(await pathsIn(origin, "--no-guards")).toHaveLength(7);
});

test("a wiki's article on signing out is read, and its sign-out page is not", async () => {
  const { origin } = await serve({ "/": html("", "/w/Logout", "/w/Special:UserLogout", "/Logout"), "*": html("") });
  expect(await pathsIn(origin)).toEqual(["/", "/w/Logout"]);
});

test("a spider has guards only if it or a flag asks, and flags add to its own", async () => {
  const { origin } = await serve({ "/": html("", "/a", "/a?gclid=1", "/a?x=1", "/a?y=1"), "*": html("") });
  const file = scratch("spider.js");
  writeFileSync(
    file,
    `import { defineSpider } from "@crawl/spider";
    export default ({ own }) => defineSpider({ startUrls: ["${origin}"], guards: own && { ignoreParams: own },
      rules: [{ handler: "parse" }], handlers: { parse: ({ url }) => ({ url }) } });`,
  );
  expect(await pathsIn("run", file)).toHaveLength(5);
  expect(await pathsIn("run", file, "-a", "own=x", "--ignore-param", "y")).toEqual(["/", "/a"]);
});

test("copies and noindex pages give no item, and are not in the written sitemap", async () => {
  const { origin } = await serve({
    "/": html("", "/copy", "/hidden"),
    "/copy": '<link rel="canonical" href="/real">',
    "/hidden": '<meta name="robots" content="noindex">',
    "/real": html(""),
  });
  const dir = scratch();
  expect(await pathsIn(origin, "--canonical-only", "--skip-noindex", "--write-sitemap", dir)).toEqual(["/", "/real"]);
  const listed = readFileSync(join(dir, "sitemap.xml"), "utf8").match(/(?<=<loc>)[^<]+/g);
  expect(listed?.sort()).toEqual([`${origin}/`, `${origin}/real`]);
});

test("each start URL's folder is searched for a sitemap, unless there are many", async () => {
  const { origin } = await serve({
    "/a/wp-sitemap.xml": sitemapOf("/1"),
    "/b/sitemap.xml": sitemapOf("/2"),
    "*": html(""),
  });
  const from = (...folders) => pathsIn(...folders.map((folder) => `${origin}/${folder}/`));
  expect(await from("a", "b")).toEqual(["/1", "/2", "/a/", "/b/"]);
  expect(await from("a", "b", "c", "d")).not.toContain("/2");
});

test.each(["sitemap", "links", "robots"])(
  "crawl %s prints no password, even of a mistyped address",
  async (command) => {
    const { origin } = await serve({ "/": html("", "/a"), "/sitemap.xml": sitemapOf("/a") });
    for (const address of [origin.replace("//", "//me:s3cret@"), "htp://me:s3cret@127.0.0.1/"]) {
      const { stdout, stderr } = await crawl(command, address);
      expect(stdout + stderr).toMatch(/127\.0\.0\.1/);
      expect(stdout + stderr).not.toMatch(/s3cret/);
    }
  },
);
