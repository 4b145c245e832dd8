// The audit whose state is kept in fixtures/. To add a new format's: node test/fixture-audit.js test/fixtures/audit-N
import { rmSync } from "node:fs";
import { join } from "node:path";
import { audit } from "@crawl/audit";
import { defineSpider } from "@crawl/spider";

const PAGES = {
  "https://shop.test/":
    '<title>Shop</title><a href="/a#lost">A</a><img src="/gone.png"><a href="https://other.test/">Out</a>',
  "https://shop.test/a": '<title>Shop</title><h1 id="here">A</h1><a href="/b">B</a><img alt="" src="/gone.png">',
  "https://shop.test/b": '<title>B</title><h1>B</h1><a href="/a#here">A</a>',
  "https://other.test/": "",
};

/** Gives the findings, and the URLs that were asked for. */
export async function auditFixture(stateDir, maxPages) {
  const sent = [];
  async function fetch({ url }) {
    sent.push(url);
    return {
      url,
      status: url in PAGES ? 200 : 404,
      headers: { "content-type": "text/html" },
      body: Buffer.from(PAGES[url] ?? ""),
    };
  }
  const { items } = await defineSpider({
    ...{ startUrls: ["https://shop.test/"], stateDir, maxPages, concurrency: 1, proxy: false },
    logger: { debug() {}, info() {}, warn() {} },
    plugins: [{ name: "no-network", stage: "transport", fetch }, audit({ maxAgeMs: Infinity })],
  }).start();
  return { findings: [...items], sent };
}

if (process.argv[1].endsWith("fixture-audit.js")) {
  const [, , folder] = process.argv;
  await auditFixture(folder, 2);
  for (const name of ["LOCK", "LOG", "LOG.old"]) rmSync(join(folder, "db", name), { force: true });
}
