// Every way to install Crawl works from an empty folder, against the demo site.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { serveDemoSite } from "../examples/site/server.js";
import { followPage } from "./follow-page.js";
import { createSandbox, install } from "./sandbox.js";
import { packages, root, run, tool, withSiblings } from "./workspace.js";

const { project, tarball, rootTarball } = await createSandbox();
const { origin, close } = await serveDemoSite();
after(close);

const ids = packages.map(({ id }) => id);
const entries = packages.flatMap(({ manifest: { name, exports } }) =>
  Object.keys(exports ?? {}).map((subpath) => name + subpath.slice(1)),
);
const isSource = (path) => !["node_modules", "dist", ".git", ".turbo"].includes(basename(path));
const copySource = (from, to) => cpSync(from, to, { recursive: true, filter: isSource });
const parseLines = (text) => text.match(/.+/g)?.map((line) => JSON.parse(line)) ?? [];
const localCommand = (folder) => join(folder, "node_modules/.bin/crawl");

async function assertLoads(folder, specifiers) {
  const script = "for (const name of process.argv.slice(1)) { require(name); import(name); }";
  await run(folder, process.execPath, "--input-type=commonjs", "--eval", script, ...specifiers);
}

/** Type-checks a file as a strict user would, libraries' types included, and compiles it. */
async function compile(folder, name, from = "scripts/consumers") {
  cpSync(join(root, from, `${name}.ts`), join(folder, `${name}.ts`));
  const options = "--strict --module nodenext --target es2023 --lib es2023 --types node".split(" ");
  await run(folder, tool("tsc"), `${name}.ts`, ...options, "--typeRoots", join(root, "node_modules/@types"));
}

async function assertCrawls(folder, crawl) {
  await run(folder, crawl, origin, "--state", "state", "--markdown", "-o", "pages.jsonl");
  const pages = parseLines(readFileSync(join(folder, "pages.jsonl"), "utf8"));
  assert.equal(pages.length, 8, "the demo site has 8 pages");
  assert.match(pages.find(({ url }) => url === `${origin}/blog/brewing`).markdown, /# Brewing times/);

  cpSync(join(root, "scripts/consumers/spider.ts"), join(folder, "spider.ts"));
  const products = parseLines(await run(folder, "env", `SITE=${origin}`, crawl, "run", "spider.ts"));
  assert.deepEqual(products.map(({ sku }) => sku).sort(), ["KT-1", "MG-3", "ST-4", "TP-2"]);
}

for (const [id, ...siblings] of [["sitemap"], ["robots"], ["html"], ["link-extractor", "html"], ["exporters"]]) {
  test(`@crawl/${id} type-checks and runs with ${siblings.join() || "no sibling"} beside it`, async () => {
    const folder = project(id);
    await install(folder, ...[id, ...siblings].map(tarball));
    assert.deepEqual(readdirSync(join(folder, "node_modules/@crawl")).sort(), [id, ...siblings].sort());
    await compile(folder, id);
    await run(folder, process.execPath, `${id}.js`, origin);
    await assertLoads(folder, [`@crawl/${id}`]);
  });
}

for (const { id, manifest } of packages) {
  test(`@crawl/${id} loads with the tarballs that "npm run pack" gives for it`, async () => {
    const folder = project(`packed-${id}`);
    await install(folder, ...withSiblings([id]).map(tarball));
    if (manifest.exports)
      await assertLoads(
        folder,
        entries.filter((entry) => entry.split("/")[1] === id),
      );
    else await run(folder, localCommand(folder), origin);
  });
}

test("the tarballs together crawl, and name an optional package that is missing", async () => {
  const folder = project("together");
  const crawl = localCommand(folder);
  await install(folder, ...ids.filter((id) => id !== "redis" && id !== "browser").map(tarball));
  await assertCrawls(folder, crawl);
  await compile(folder, "spider");
  const redis = ["--redis", origin.replace("http", "redis"), "--job", "demo"];
  await assert.rejects(run(folder, crawl, origin, ...redis), /install.*@crawl\/redis/i);
  await assert.rejects(run(folder, crawl, origin, "--render"), /install.*@crawl\/browser/i);

  await install(folder, tarball("redis"), tarball("browser"));
  await assertLoads(folder, entries);
  for (const id of ids) assert.ok(existsSync(join(folder, "node_modules/@crawl", id, "LICENSE")), `${id}: no LICENSE`);
});

test("each example compiles alone against the installed packages", async () => {
  const folder = project("examples");
  await install(folder, ...ids.map(tarball));
  const names = readdirSync(join(root, "examples")).filter((name) => name.endsWith(".ts"));
  for (const name of names) await compile(folder, basename(name, ".ts"), "examples");
});

test("functions with optional settings work as callbacks of map and forEach", async () => {
  const folder = project("callbacks");
  await install(folder, ...withSiblings(["core", "html", "http", "link-extractor"]).map(tarball));
  await compile(folder, "callbacks");
  await run(folder, process.execPath, "callbacks.js");
});

test("a spider that esbuild has bundled runs with no node_modules", async () => {
  const [folder, elsewhere] = [project("bundling"), project("bundled")];
  await install(folder, ...ids.filter((id) => id !== "redis" && id !== "browser").map(tarball));
  cpSync(join(root, "scripts/consumers/bundled.ts"), join(folder, "bundled.ts"));
  // CommonJS dependencies, such as undici, need a require of their own in an ES module.
  const banner =
    'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);';
  for (const [file, ...options] of [["spider.mjs", "--format=esm", `--banner:js=${banner}`], ["spider.cjs"]]) {
    const target = `--outfile=${join(elsewhere, file)}`;
    await run(folder, tool("esbuild"), "bundled.ts", "--bundle", "--platform=node", target, ...options);
    const items = parseLines(await run(elsewhere, process.execPath, file, origin));
    assert.deepEqual(items, [{ root: "offers" }, { name: "Copper kettle", markdown: "# Copper kettle" }]);
  }
});

test("a git URL of the root gives the command and every package, and the walk-through and recipes work", async () => {
  // A repository of the files as they are now, so that changes are checked before they are committed.
  const repository = project("repository");
  copySource(root, repository);
  await run(repository, "git", "init");
  await run(repository, "git", "add", ".");
  const settings = ["user.name=check", "user.email=check@example.com", "commit.gpgsign=false"];
  await run(repository, "git", ...settings.flatMap((each) => ["-c", each]), "commit", "--message", "Check");

  const folder = project("from-git");
  const places = { "file:///path/to/crawl": pathToFileURL(repository), "127.0.0.1:8080": new URL(origin).host };
  for (const page of ["tutorial", "recipes"]) await followPage(join(root, `docs/${page}.md`), folder, places);
  await assertLoads(folder, entries);
  await assertCrawls(folder, localCommand(folder));
  await compile(folder, "spider");
});

test("the root's tarball installs globally, and crawls from a folder with no packages", async () => {
  const prefix = project("prefix");
  await install(prefix, "--global", "--prefix", prefix, rootTarball);
  await assertCrawls(project("elsewhere"), join(prefix, "bin/crawl"));
});

test("the example exporter builds against the packed core, and conforms", async () => {
  const folder = project("sql-exporter");
  copySource(join(root, "examples/sql-exporter"), folder);
  await install(folder, "--save-dev", tarball("core"));
  await run(folder, "npm", "run", "build");
  await run(folder, "npm", "test");
});
