import { existsSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { limits } from "@crawl/core";
import { incremental, store } from "@crawl/store";
import { crawlFiles, png } from "../../../test/downloads.ts";
import { pathsOf, redirectTo, scratch, serve } from "../../../test/support.ts";

/** Answers 304 while the body is the same. */
const tagged =
  (reply) =>
  ({ headers }) => {
    const etag = `"${Buffer.from(reply.body).toString("hex")}"`;
    return headers["if-none-match"] === etag ? { status: 304 } : { ...reply, headers: { ...reply.headers, etag } };
  };
const page = (...files) => tagged({ body: JSON.stringify(files) });
const image = (body) => tagged(png(body));

/** Crawls the pages that `site.listed` names, from a start page that a plugin reads. */
async function nightly(routes, ...listed) {
  const site = Object.assign(await serve({ "/": "[]", ...routes }), { listed });
  const [dir, state] = [scratch(), scratch()];
  const links = { name: "links", extract: (found) => void (found.request.seed && found.follow(site.listed)) };
  async function night(...plugins) {
    site.hits.length = 0;
    const all = [links, store(state, { resumeAfterLimit: false }), incremental(), ...plugins];
    const run = await crawlFiles(site.origin, { dir, incremental: true, plugins: all });
    const changes = run.items.flatMap(({ change, file }, n) => (file ? `${change} ${file} ${run.contents[n]}` : []));
    return { ...run, changes: changes.sort(), listed: pathsOf(run.manifest) };
  }
  return { site, dir, night };
}

test("a file is renewed only if it has changed, though its page has not", async () => {
  const lastModified = "Sat, 01 Jan 2000 00:00:00 GMT";
  const dated = ({ headers }) =>
    headers["if-modified-since"] === lastModified
      ? { status: 304 }
      : { headers: { "content-type": "image/png", "last-modified": lastModified }, body: "C" };
  const routes = { "/1": page("/a", "/b", "/c"), "/a": image("A"), "/b": redirectTo("/b2"), "/b2": image("B") };
  const { site, dir, night } = await nightly({ ...routes, "/c": dated }, "/1");
  const { items } = await night();
  site.routes["/a"] = image("newer");
  const { changes, stats, manifest } = await night();
  expect([changes, stats.counts["Files saved"], stats.skipped["already-downloaded"]]).toEqual([[], 1, 2]);
  expect(items.map(({ path }) => readFileSync(join(dir, path), "utf8"))).toEqual(["newer", "B", "C"]);
  expect(manifest.map(({ bytes }) => bytes).sort()).toEqual([1, 1, 5]);
});

test("a file with no validator is fetched again only when it is a week old", async () => {
  const { site, dir, night } = await nightly({ "/1": page("/a"), "/a": png("A") }, "/1");
  const [{ path }] = (await night()).items;
  await night();
  expect(site.hitsOn("/a")).toEqual([]);
  const eightDaysAgo = new Date(Date.now() - 8 * 86_400_000);
  utimesSync(join(dir, path), eightDaysAgo, eightDaysAgo);
  await night();
  expect(site.hitsOn("/a")).toHaveLength(1);
});

test("an item is corrected once, in the night when its file arrives or is removed", async () => {
  const { site, night } = await nightly({ "/1": page("/a"), "/2": page("/b"), "/b": image("B") }, "/1", "/2");
  const nights = [];
  for (const reply of [
    { status: 500 },
    { status: 500 },
    image("A"),
    { status: 500 },
    { status: 404 },
    { status: 404 },
  ]) {
    site.routes["/a"] = reply;
    const { changes, listed } = await night();
    nights.push([changes, listed]);
  }
  expect(nights).toEqual([
    [["new /a null", "new /b B"], ["/b"]],
    [[], ["/b"]],
    [["changed /a A"], ["/a", "/b"]],
    [[], ["/a", "/b"]],
    [["changed /a null"], ["/b"]],
    [[], ["/b"]],
  ]);
});

test("a page that changes in the night when its file arrives is given once, and one that is unlisted not at all", async () => {
  const { site, night } = await nightly({ "/1": page("/a"), "/2": page("/a#2"), "/b": image("B") }, "/1", "/2");
  await night();
  Object.assign(site.routes, { "/1": page("/a", "/b"), "/a": image("A") });
  site.listed = ["/1"];
  expect([(await night()).changes, site.hitsOn("/2")]).toEqual([["changed /a A", "changed /b B"], []]);
});

test("a file leaves the manifest when no page has it any more, and stays on the disk", async () => {
  const pages = { "/1": page("/a", "/all"), "/2": page("/b", "/all"), "/3": page("/c"), "/4": page("/d") };
  const { site, dir, night } = await nightly({ ...pages, "*": image("X") }, ...Object.keys(pages));
  const { manifest } = await night();
  Object.assign(site.routes, { "/1": page(), "/3": { status: 404 } });
  site.listed = ["/1", "/2", "/3"];
  expect((await night()).listed).toEqual(["/all", "/b"]);
  expect(manifest.filter(({ path }) => existsSync(join(dir, path)))).toHaveLength(5);
});

test("files stay listed while their page fails, may lie behind one that fails, or is past a limit", async () => {
  const { site, night } = await nightly({ "/1": page("/a"), "/2": page("/b"), "*": image("X") }, "/1", "/2");
  await night();
  site.routes["/1"] = page("/a#changed");
  expect((await night(limits({ maxPages: 1 }))).listed).toEqual(["/a", "/b"]);
  await night();
  site.routes["/1"] = { status: 500 };
  site.listed = ["/1"];
  expect((await night()).listed).toEqual(["/a", "/b"]);
});

test("files that another crawl put in the folder stay listed", async () => {
  const { site, dir, night } = await nightly({ "/1": page("/a"), "/other": page("/b"), "*": image("X") }, "/1");
  await crawlFiles(`${site.origin}/other`, { dir });
  await night();
  expect((await night()).listed).toEqual(["/a", "/b"]);
});

test("a plugin that keeps items can have their paths filled in at the end", async () => {
  const { night } = await nightly({ "/1": page("/a", "/lost"), "/a": image("A") }, "/1");
  const kept = [];
  const keeper = {
    name: "keeper",
    extract: (_, harvest) => void kept.push(...harvest.items.splice(0)),
    async *conclude(_, { provided }) {
      for (const item of [...kept, { path: null, at: new Date(0) }]) yield provided("resolvers").files(item);
    },
  };
  const { contents, items } = await night(keeper);
  expect([contents, items.at(-1).at]).toEqual([["A", null, null], new Date(0)]);
});
