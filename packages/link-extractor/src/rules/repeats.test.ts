import { defineSpider } from "@crawl/spider";
import fc from "fast-check";
import { html, recordingLogger } from "../../../../test/support.ts";

const href = fc
  .tuple(fc.nat(7), fc.constantFrom("", "", "#top", "?utm_source=x", "?page=2", ".pdf", "/logout", "%7e", "~"))
  .map(([n, suffix]) => `/${n}${suffix}`);
const site = fc.array(fc.array(fc.oneof(href, fc.constant("http://other.test/")), { maxLength: 8 }), {
  minLength: 8,
  maxLength: 8,
});

async function crawl(links, options, watcher) {
  const seen = { fetched: [], shortCuts: 0 };
  async function fetch({ url }) {
    seen.fetched.push(url);
    const body = Buffer.from(html("", ...links[Number.parseInt(new URL(url).pathname.slice(1), 10)]));
    return { url, status: 200, headers: { "content-type": "text/html" }, body };
  }
  function parse(page) {
    const { skipIfQueued } = page;
    page.skipIfQueued = (url) => skipIfQueued(url) && ++seen.shortCuts > 0;
  }
  const { stats } = await defineSpider({
    startUrls: ["http://site.test/0"],
    rules: [{ handler: "parse", follow: true }],
    handlers: { parse },
    ...{ guards: true, obeyRobots: false, concurrency: 1, logger: recordingLogger(), ...options },
    plugins: [{ name: "browser", stage: "transport", fetch }, watcher],
  }).start();
  return { ...seen, skipped: stats.skipped };
}

test("counting repeated links early changes no fetch and no count, and a plugin that may want them still sees all", async () => {
  let shortCuts = 0;
  const property = fc.asyncProperty(
    site,
    fc.constantFrom({}, { maxDepth: 1 }, { deny: /3/ }),
    async (links, options) => {
      let heard = 0;
      const slow = await crawl(links, options, {
        name: "watcher",
        on: { skip: ({ reason }) => reason === "duplicate" && heard++ },
      });
      const quick = await crawl(links, options, []);
      expect([{ ...quick, shortCuts: 0 }, heard]).toEqual([slow, slow.skipped.duplicate ?? 0]);
      shortCuts += quick.shortCuts;
    },
  );
  await fc.assert(property, { seed: 30, numRuns: 60 });
  expect(shortCuts).toBeGreaterThan(20);
});
