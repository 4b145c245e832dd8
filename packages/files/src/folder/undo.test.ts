import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { store } from "@crawl/store";
import { crawlFiles, png } from "../../../../test/downloads.ts";
import { scratch, serve } from "../../../../test/support.ts";

const FIRST = ["/same.png", "/a.png", { url: "/b", name: "sub/b.png" }];
const hold = (verdict) => ({ name: "hold", judge: () => ({ failure: "It looks broken.", ...verdict }) });
const contentsOf = (dir) =>
  Object.fromEntries(
    readdirSync(dir, { recursive: true })
      .filter((path) => path !== "sub")
      .map((path) => [path, readFileSync(join(dir, path), "utf8")]),
  );
const visible = (dir) => Object.fromEntries(Object.entries(contentsOf(dir)).filter(([path]) => path[0] !== "."));

/** A folder from a good run, and a site on which two files have changed since, and one is new. */
async function changedSite() {
  const site = await serve({
    "/": JSON.stringify(FIRST),
    "/same.png": png("same"),
    "/robots.txt": "",
    "*": png("old"),
  });
  const { dir } = await crawlFiles(site.origin);
  Object.assign(site.routes, { "/": JSON.stringify([...FIRST, "/c.png"]), "*": png("new") });
  // The items are not read back, since a held run's files are gone by then.
  const quiet = { name: "quiet", item: () => null };
  const run = (...plugins) =>
    crawlFiles(site.origin, {
      dir,
      resumable: plugins.some(({ name }) => name === "store"),
      plugins: [...plugins, quiet],
    });
  return { site, dir, run, before: contentsOf(dir) };
}

/** State that keeps a held crawl, so that the next run resumes it. */
function keepingState() {
  const plugin = store(scratch());
  async function frontier(setup) {
    const opened = await plugin.frontier(setup);
    const close = opened.close.bind(opened);
    async function keepHeld(end) {
      const closed = await close({ ...end, over: end.over && !end.refused, refused: false });
      return { ...closed, resumable: closed.resumable && !end.refused };
    }
    return Object.assign(opened, { close: keepHeld });
  }
  return { ...plugin, frontier };
}

const bodiesOf = (dir) =>
  Object.entries(contentsOf(dir))
    .flatMap(([path, text]) => (path === "manifest.jsonl" ? `${text.split("\n").length - 1} lines` : text))
    .sort();
const RENEWED = ["4 lines", "new", "new", "new", "same"];

test("a held run leaves the folder as it was, and the next good run renews it", async () => {
  const { dir, run, before } = await changedSite();
  expect([(await run(hold())).reason, contentsOf(dir)]).toEqual(["held", before]);
  await run();
  expect(bodiesOf(dir)).toEqual(RENEWED);
});

test("a first run that is held leaves no file", async () => {
  const site = await serve({ "/": '["/a.png"]', "/a.png": png("A") });
  const { dir } = await crawlFiles(site.origin, {
    resumable: false,
    plugins: [hold(), { name: "quiet", item: () => null }],
  });
  expect(contentsOf(dir)).toEqual({ "manifest.jsonl": "" });
});

test("a held crawl that is resumed and passes gets its files back, with no request", async () => {
  const [{ site, dir, run, before }, state] = [await changedSite(), keepingState()];
  for (const _ of [1, 2]) {
    await run(state, hold());
    expect(visible(dir)).toEqual(before);
  }
  site.hits.length = 0;
  await run(state);
  expect([bodiesOf(dir), site.hits]).toEqual([RENEWED, []]);
});

test("a crawl that is held after an interruption goes back to before its first run", async () => {
  const [{ dir, run, before }, state] = [await changedSite(), keepingState()];
  const done = ({ request }, { stop }) => request.url.endsWith("/a.png") && stop("broken", { failure: "It broke." });
  await run(state, { name: "stopper", on: { done } });
  expect(visible(dir)).not.toEqual(before);
  await run(state, hold());
  expect(visible(dir)).toEqual(before);
});

test("a failed run whose items are salvaged keeps their files", async () => {
  const { dir, run } = await changedSite();
  await run(hold({ salvage: true }));
  expect(bodiesOf(dir)).toEqual(RENEWED);
});
