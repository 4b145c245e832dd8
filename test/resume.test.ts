import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { BIN, crawl, node } from "./command.ts";
import { readFolder } from "./read-folder.ts";
import { readItems } from "./read-items.ts";
import { html, pathsOf, redirectTo, scratch, serve, sitemapOf, times } from "./support.ts";

const crash = (...args) => node([resolve("test/crash.js"), ...args]);
const PAGES = times(40, (n) => `/${n}`);
const bothItems = (paths) => paths.flatMap((path) => [path, `${path}?second`]).sort();

/** Slow enough for several commits, with a redirect and a request that is not de-duplicated. */
const serveLinks = () =>
  serve({
    "/": JSON.stringify([{ url: "/again", dedupe: false }, "/moved", ...PAGES]),
    "/moved": redirectTo("/landed"),
    "*": () => sleep(60, "[]"),
  });
const ALL = ["/", "/again", "/landed", ...PAGES];

test.each([
  ["after frontier commit", 1],
  ["before exporter write", 2],
  ["after exporter write", 1],
  ["after exporter write", 2],
  ["after exporter sync", 2],
  ["before frontier commit", 3],
  ["after frontier commit", 3],
  ["before exporter publish", 1],
  ["before file rename", 20],
  ["after exporter publish", 1],
  ["before frontier close", 1],
  ["after frontier close", 1],
])("killed %s, time %d, a crawl resumes to an exact output", async (step, nth) => {
  const [{ origin }, folder] = [await serveLinks(), scratch()];
  expect((await crash(origin, folder, step, nth)).code).toBe(null);
  const [stats] = (await crash(origin, folder)).items;
  for (const name of ["out.csv", "out.jsonl"]) expect(pathsOf(readItems(join(folder, name)))).toEqual(bothItems(ALL));
  expect(pathsOf(readFolder(join(folder, "docs")))).toEqual(bothItems(ALL));
  // Once the state is cleared, the same command is a new crawl.
  const runs = readdirSync(join(folder, "runs")).filter((name) => name.endsWith(".jsonl"));
  expect(runs.map((name) => pathsOf(readItems(join(folder, "runs", name))))).toEqual(
    times(step === "after frontier close" ? 2 : 1, () => bothItems(ALL)),
  );
  const litter = readdirSync(folder, { recursive: true }).filter((name) => /partial|\.lock/.test(name));
  expect(litter.filter((name) => !(step === "after frontier close" && name.startsWith("runs")))).toEqual([]);
  expect(stats).toMatchObject({ pages: ALL.length, items: 2 * ALL.length });
});

test("a page that keeps killing the process is failed in the end, and no other is", async () => {
  const [{ origin }, folder] = [await serveLinks(), scratch()];
  let last = { code: null };
  for (let run = 0; run < 8 && last.code !== 0; run++) last = await crash(origin, folder, "/7", 1);
  expect([last.code, last.stderr]).toEqual([0, expect.stringMatching(/\/7 failed: The process died/)]);
  expect(pathsOf(readItems(join(folder, "out.csv")))).toEqual(bothItems(ALL.filter((path) => path !== "/7")));
});

const CATALOGUE = times(300, (n) => `/p/${n}`).sort();
function serveCatalogue(onPage) {
  let count = 0;
  const page = async () => (await onPage(++count)) ?? html("A page with a title of some length");
  return serve({ "/robots.txt": "", "/sitemap.xml": sitemapOf(...CATALOGUE), "*": page });
}
const argsFor = (site, out) => [site.origin, "--from", "sitemap", "-o", out];

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
])("%s pauses with a valid file, and the same command finishes", async (signal, code) => {
  const site = await serveCatalogue((count) => sleep(5, void (count === 50 && first.child.kill(signal))));
  const out = scratch("out.json");
  const args = [...argsFor(site, out), "--state", scratch("state")];
  const first = crawl(...args);
  expect(await first).toMatchObject({ code, stderr: expect.stringMatching(/same command to resume/) });
  expect(readItems(out)).toHaveLength(site.hits.length - 2);
  expect([(await crawl(...args)).code, pathsOf(readItems(out))]).toEqual([0, CATALOGUE]);
});

test("a second Ctrl+C does not wait for a hung page, and without state the files are still valid", async () => {
  const site = await serveCatalogue(async (count) => {
    if (count !== 20) return;
    for (const _ of times(2)) await sleep(200, run.child.kill("SIGINT"));
    await run;
  });
  const out = scratch("out.xml");
  const run = crawl(...argsFor(site, out));
  expect(await run).toMatchObject({ code: 130, stderr: expect.stringMatching(/--state DIR/) });
  expect(readItems(out).length).toBeGreaterThan(15);
});

test("an output that cannot grow stops the crawl with the cause, and it resumes once there is room", async () => {
  const site = await serve({ "/sitemap.xml": sitemapOf(...CATALOGUE), "*": html("x".repeat(20_000)) });
  const out = scratch("out.jsonl");
  const args = [...argsFor(site, out), "--state", scratch("state")];
  const cramped = spawn("bash", ["-c", 'ulimit -f 2000; exec "$@"', "-", process.execPath, BIN, ...args]);
  const [[code], stderr] = await Promise.all([once(cramped, "close"), text(cramped.stderr)]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/Cannot write .*out\.jsonl/)]);
  expect([(await crawl(...args)).code, pathsOf(readItems(out))]).toEqual([0, CATALOGUE]);
});

test("a closed pipe ends the crawl quietly", async () => {
  const site = await serveCatalogue(() => sleep(10));
  const run = crawl(site.origin, "--from", "sitemap");
  run.child.stdout.once("readable", () => run.child.stdout.destroy());
  expect([await run, site.hits.length < 300]).toMatchObject([{ code: 0, stderr: "" }, true]);
});
