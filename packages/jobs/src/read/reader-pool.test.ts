import fc from "fast-check";
import { BIN, crawl, node } from "../../../../test/command.ts";
import { html, onCleanup, pathsOf, serve, times } from "../../../../test/support.ts";
import { pageReader } from "./reader.ts";
import { ReaderPool } from "./reader-pool.ts";

const ALL = { content: true, links: true };
const FLAGS = {
  field: Object.entries({
    all: { selector: "p::text", all: true },
    first: { selector: ".x" },
    price: { selector: "data::number" },
    cells: { selector: "(count(//table/*/*/td))" },
  }),
  markdown: true,
  parser: "browser",
};
const pageOf = (markup) => ({
  url: "http://site.test/",
  headers: { "content-type": "text/html", "content-language": "de" },
  charset: "koi8-r",
  body: Buffer.from(`<data>1.299</data>${markup}`),
});

async function watchedPool() {
  const read = await pageReader(FLAGS);
  const here = { count: 0 };
  const pool = new ReaderPool(
    FLAGS,
    (page, wanted) => {
      here.count++;
      // Slow reading is what calls for a thread.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 70);
      return read(page, wanted);
    },
    1,
  );
  onCleanup(() => pool.close());
  return { pool, read, here };
}

test("threads give exactly what the main thread gives", async () => {
  const { pool, read, here } = await watchedPool();
  for (let asked = 0; here.count === asked && asked < 200; asked++) {
    await pool.read(pageOf(""), ALL);
    await new Promise(setImmediate);
  }
  here.count = 0;
  const markup = fc.constantFrom(
    ..."<p> </p> <b\tclass=x> </div> <!-- --> &amp; <script> </script> <table><td>".split(" "),
  );
  const link = fc.nat(700).map((n) => `<a href="/${n}">`);
  const pieces = fc.array(fc.oneof(markup, link, fc.string({ unit: "binary" })), { minLength: 60, maxLength: 200 });
  for (const parts of fc.sample(pieces, { seed: 6, numRuns: 100 })) {
    expect(await pool.read(pageOf(parts.join("")), ALL)).toEqual(read(pageOf(parts.join("")), ALL));
    expect(here.count).toBe(0);
  }
});

test("so does the process that reads large pages", async () => {
  const { pool, read, here } = await watchedPool();
  const pages = times(3, (n) => pageOf(`<p>é${n}<a href=/${n}>x</a><table><td></table><!--${" ".repeat(3e6)}-->`));
  const readings = await Promise.all(pages.map((page) => pool.read(page, ALL)));
  expect([readings, here.count]).toEqual([pages.map((page) => read(page, ALL)), 0]);
});

test("a page that exhausts the heap fails alone, and the next large page is read", async () => {
  const site = await serve({
    "/": html("Home", "/huge", "/small"),
    "/huge": "<p>a".repeat(1e6),
    "/small": html("Small", "/large"),
    "/large": `<!--${" ".repeat(3e6)}-->`,
  });
  const run = await node(["--max-old-space-size=100", BIN, site.origin, "--from", "links", "--per-host", 1]);
  expect([run.code, pathsOf(run.items)]).toEqual([0, ["/", "/large", "/small"]]);
  expect(run.stderr).toMatch(/huge failed: .*lack of memory/);
}, 120_000);

test("a large page that is refused says why, and its links are still followed", async () => {
  const site = await serve({ "/": `<a href=/next>x</a>${"</i>".repeat(1_100_000)}`, "/next": html("Next") });
  const run = await crawl(site.origin, "--from", "links", "--markdown");
  expect([pathsOf(run.items), run.stderr]).toEqual([["/next"], expect.stringContaining("tags, which is the limit\n")]);
});
