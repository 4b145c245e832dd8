import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { crawl } from "../../../test/command.ts";
import { html, pathsOf, readLines, scratch, serve } from "../../../test/support.ts";

test("--failed lists what --urls then tries again", async () => {
  const site = await serve({ "/": html("Home", "/a", "/b,c"), "/a": "" });
  const failed = scratch("failed.jsonl");
  await crawl(site.origin, "--failed", failed);
  const from = `${site.origin}/`;
  expect(readLines(failed)).toEqual([{ url: `${from}b,c`, reason: "HTTP 404 Not Found", status: 404, from }]);
  site.routes["/b,c"] = "";
  writeFileSync(failed, `\uFEFF${readFileSync(failed, "utf8").trim()}\r\n\r\n{"name":"no address"}\r\n`);
  const { items, stderr } = await crawl("--urls", failed, "--from", "links", "--failed", failed);
  expect([pathsOf(items), readLines(failed)]).toEqual([["/b,c"], []]);
  expect(stderr).toMatch(/Line 3 .* has no web address/);
});

test("a run that cannot write --stats keeps its changes for the rerun", async () => {
  const out = scratch("changes.jsonl");
  const stats = `${out}.json`;
  const site = await serve({ "/": html("Home", "/a"), "/a": () => mkdirSync(stats) ?? "" });
  const args = [site.origin, "--state", `${out}.state`, "--incremental", "-o", out, "--stats", stats];
  expect((await crawl(...args)).code).toBe(1);
  rmSync(stats, { recursive: true });
  expect([(await crawl(...args)).code, pathsOf(readLines(out))]).toEqual([0, ["/", "/a"]]);
});

test("a spider file takes arguments, and an error in its handler names the line", async () => {
  const [site, file] = [await serve({ "/": "" }), scratch("shop.ts")];
  writeFileSync(
    file,
    `import { defineSpider } from "@crawl/spider";
export default async (args: Record<string, string>) => defineSpider({ startUrls: [args.site], handlers: {
  parse: () => ({ tag: args.tag.trim() }) } });`,
  );
  expect((await crawl("run", file, "-a", `site=${site.origin}`, "-a", "tag=a=b")).items).toEqual([{ tag: "a=b" }]);
  const { code, stderr } = await crawl("run", file, "-a", `site=${site.origin}`);
  expect([code, /shop\.ts:3:\d+/.test(stderr), /no page could/i.test(stderr)]).toEqual([1, true, false]);
});

test.each([
  ["a ::file field", ["--field", "paper=a::attr(href)::file"]],
  ["--download", ["--download", "pdf$"]],
])("a file of %s that --failed lists is saved when --urls tries it again", async (_, flags) => {
  const site = await serve({ "/": html("Home", "/a.pdf") });
  const [failed, dir] = [scratch("failed.jsonl"), scratch()];
  const args = [...flags, "--files", dir, "--failed", failed, "--from", "links", "--depth", 0];
  await crawl(site.origin, ...args);
  expect(pathsOf(readLines(failed))).toEqual(["/a.pdf"]);
  site.routes["/a.pdf"] = { headers: { "content-type": "application/pdf" }, body: "paper" };
  const { items } = await crawl("--urls", failed, ...args);
  expect([pathsOf(items), pathsOf(readLines(`${dir}/manifest.jsonl`))]).toEqual([["/"], ["/a.pdf"]]);
});

test("an output may not take the place of the files' manifest", async () => {
  const [site, dir] = [await serve({ "/": "" }), scratch()];
  const { code, stderr } = await crawl(site.origin, "--download", "pdf", "--files", dir, "-o", `${dir}/manifest.jsonl`);
  expect([code, stderr]).toEqual([2, expect.stringContaining("named as an output twice")]);
});
