import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crawl } from "../../../../test/command.ts";
import { html, scratch, serve, times } from "../../../../test/support.ts";

function spiderFile(origin, handler, more = "") {
  const file = scratch("spider.ts");
  const source = `import { isMainThread } from "node:worker_threads";
import { defineSpider } from "@crawl/spider";
export default (args) => defineSpider({ startUrls: ["${origin}/"], ${more} handlers: {
  ${handler}
} });`;
  writeFileSync(file, source);
  return file;
}
const byUrl = (items) => items.toSorted((a, b) => a.url.localeCompare(b.url));

test("threads give the items, requests and errors that one thread gives", async () => {
  const pic = { headers: { "content-type": "image/png" }, body: "png" };
  const site = await serve({ "/": html("Home", ...times(6, (n) => `/p/${n}`)), "/pic.png": pic, "*": html("Page") });
  const files = scratch();
  const file = spiderFile(
    site.origin,
    `async *parse(page) {
    if (page.url.endsWith("/3")) { page.follow("/behind", { meta: { n: 3 } }); page.missing.field; }
    if (page.url.endsWith("/4")) page.follow(new URL("/post", page.url), { form: new URLSearchParams("a=1&a=2") });
    const { body, meta } = page.request;
    yield { url: new URL(page.url), at: new Date(0), body, n: meta.n, arg: args.x, pic: page.download("/pic.png"), main: isMainThread };
  }`,
    `files: ${JSON.stringify(files)}, rules: [{ handler: "parse" }],`,
  );
  const [one, two] = [await crawl("run", file, "-a", "x=1"), await crawl("run", file, "-a", "x=1", "--threads", 2)];
  expect(one.items).toHaveLength(8);
  expect(byUrl(two.items)).toEqual(byUrl(one.items).map((item) => ({ ...item, main: false })));
  expect(readFileSync(join(files, two.items[0].pic), "utf8")).toBe("png");
  expect(two.stderr).toMatch(/p\/3 failed: .*reading 'field'.*spider\.ts:5:/);
});

test("a thread that dies costs no page", async () => {
  const site = await serve({ "*": "" });
  const file = spiderFile(site.origin, "parse: ({ url }) => (isMainThread ? { url } : process.exit(7))");
  const { items, stderr, code } = await crawl("run", file, "--threads", 1);
  expect([code, items, stderr]).toEqual([0, [{ url: `${site.origin}/` }], expect.stringContaining("thread ended")]);
});

test("a refused run does not wait for its threads", async () => {
  const file = spiderFile("http://127.0.0.1:1", "parse() {}");
  expect(await crawl("run", file, "--threads", 1, "--incremental")).toMatchObject({ code: 2 });
});
