import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { serveDemoSite } from "../examples/site/server.js";
import { BIN, node } from "./command.ts";
import { onCleanup, scratch } from "./support.ts";

/** What each example prints, run after run. */
const PRINTS = {
  "bare-engine.ts": [/KT-1[\s\S]*4 products; skipped: \{ 'no-rule': 2 \}/],
  "docs-nightly.ts": [/^new: .*brewing\n# Brewing times[\s\S]*\| Green \| 2 \|[\s\S]*2 changes/m, /^0 changes/],
  "log-in.ts": [/name: 'Silver needle',\s+image: 'silver-needle-\w+\.svg'/],
  "shop-spider.ts": [/^(?=[\s\S]*Copper kettle',\s+price: 49)[\s\S]*mentions: \[ '\/products\/kt-1' \]/],
  "sitemap-only.ts": [/^(?:http\S+ 2026-03-01T00:00:00.000Z\n){6}$/],
  "trail-plugin.ts": [/^\/ > \/products\/ > Glass teapot$/m],
  "xml-feed.ts": [/\{"sku":"MG-3","price":9.9\}/],
};

test.each(readdirSync("examples").filter((name) => name.endsWith(".ts")))("%s works on the demo site", async (name) => {
  const [site, cwd] = [await serveDemoSite(), scratch()];
  onCleanup(site.close);
  for (const expected of PRINTS[name]) {
    const run = await node([resolve("node_modules/.bin/jiti"), resolve("examples", name), site.origin], {
      cwd,
      env: { NO_COLOR: "1" },
    });
    expect(run).toMatchObject({ code: 0, stdout: expect.stringMatching(expected) });
  }
});

test("one command turns the members' shop into a table, with its pictures", async () => {
  const [site, cwd] = [await serveDemoSite(), scratch()];
  onCleanup(site.close);
  const flags = `--login /login --login-field user=demo --login-field pass=env:PASS --each .card --field name=h2
    --field price=.price::number --field image=img::attr(src)::file --files images`;
  const run = await node([BIN, site.origin, ...flags.split(/\s+/)], { cwd, env: { PASS: "demo" } });
  const prices = Object.fromEntries(run.items.map(({ name, price }) => [name, price]));
  expect(prices).toEqual({
    "Silver needle": 18.5,
    "Aged pu-erh": 1299,
    Gyokuro: null,
    "Da hong pao": 64,
    Matcha: 27.9,
  });
  for (const { name, image } of run.items) {
    expect([image, readFileSync(join(cwd, "images", image), "utf8")]).toEqual([
      expect.stringMatching(/\.svg$/),
      expect.stringContaining(name),
    ]);
  }
});

test("the demo prints items and a summary", async () => {
  const run = await node([resolve("examples/demo.js")]);
  expect([run.code, run.items.length, run.stderr]).toEqual([0, 4, expect.stringMatching(/Completed: 4 items/)]);
  expect(run.items).toContainEqual(expect.objectContaining({ name: "Glass teapot", price: 24.5, sku: "TP-2" }));
});
