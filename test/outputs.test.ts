import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { crawl } from "./command.ts";
import { filesIn, readDocument } from "./read-folder.ts";
import { readItems } from "./read-items.ts";
import { html, pathsOf, redirectTo, scratch, serve } from "./support.ts";

const serveSite = () =>
  serve({ "/": html("Home", "/a", "/b", "/c"), "/a": html("A"), "/b": html("B"), "/c": html("C") });

test("with --incremental a folder follows pages that change, go and move", async () => {
  const [site, folder] = [await serveSite(), scratch("docs/")];
  const args = [site.origin, "-o", folder, "--state", scratch(), "--incremental"];
  await crawl(...args);
  expect(filesIn(folder)).toEqual(["a.md", "b.md", "c.md", "index.md"]);
  Object.assign(site.routes, {
    "/a": html("New"),
    "/b": { status: 404 },
    "/c": redirectTo("/d", 301),
    "/d": html("D"),
  });
  expect((await crawl(...args)).stderr).toContain(`Wrote ${folder}`);
  expect(filesIn(folder)).toEqual(["a.md", "d.md", "index.md"]);
  expect(readDocument(join(folder, "a.md"))).toMatchObject({ title: "New", markdown: "# New" });
});

test("a page that sends visitors away and back keeps its file", async () => {
  const [site, folder] = [await serveSite(), scratch("docs/")];
  const args = [site.origin, "-o", folder, "--state", scratch(), "--incremental"];
  await crawl(...args);
  site.routes["/a"] = () => (site.hitsOn("/gate").length > 0 ? html("A") : redirectTo("/gate", 301));
  site.routes["/gate"] = redirectTo("/a");
  await crawl(...args);
  expect(filesIn(folder)).toContain("a.md");
});

test("a folder that is new to the state, or has lost files, is made whole", async () => {
  const [site, folder] = [await serveSite(), scratch("docs/")];
  const args = [site.origin, "--markdown", "--state", scratch(), "--incremental", "-o", "-"];
  const run = async () => [pathsOf((await crawl(...args, "-o", folder)).items), filesIn(folder).length];
  await crawl(...args);
  expect(await run()).toEqual([["/", "/a", "/b", "/c"], 4]);
  expect(await run()).toEqual([[], 4]);
  rmSync(join(folder, "b.md"));
  expect(await run()).toEqual([["/b"], 4]);
  rmSync(folder, { recursive: true });
  expect(await run()).toEqual([["/", "/a", "/b", "/c"], 4]);
});

test("outputs and side files have one time, which the last line shows", async () => {
  const [site, folder] = [await serveSite(), scratch()];
  const args = ["-o", join(folder, "{time}/items.csv"), "--stats", join(folder, "{time}/stats.json")];
  const { stderr } = await crawl(site.origin, ...args);
  const [time, ...rest] = readdirSync(folder);
  const [items, stats] = ["items.csv", "stats.json"].map((name) => join(folder, time, name));
  expect([rest, readItems(items).length, readItems(stats).stats.items]).toEqual([[], 4, 4]);
  expect(stderr).toContain(`Wrote ${items}, ${stats}`);
});
