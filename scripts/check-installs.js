// Every way to install Crawl works from an empty folder, against the demo site.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { serveDemoSite } from "../examples/site/server.js";
import { followPage } from "./follow-page.js";
import { serveRegistry } from "./release/registry.js";
import { assertCrawls, compile, copySource, createSandbox, install, itemsFrom, localCommand } from "./sandbox.js";
import { packSideBySide } from "./side-by-side.js";
import { packages, packFolders, root, run, tool, withSiblings } from "./workspace.js";

const { home, project, repository, pnpm } = createSandbox();
const [{ origin, close }, emptyRegistry] = [await serveDemoSite(), await serveRegistry()];
after(close);
after(emptyRegistry.close);
// An install that looks for @crawl/* in a registry must fail, and not find a published version.
process.env["npm_config_@crawl:registry"] = emptyRegistry.url;

const ids = packages.map(({ id }) => id);
const tarballs = await packSideBySide(ids, home);
const tarball = (id) => tarballs[ids.indexOf(id)];
const entries = packages.flatMap(({ manifest: { name, exports } }) =>
  Object.keys(exports ?? {}).map((subpath) => name + subpath.slice(1)),
);

async function assertLoads(folder, specifiers) {
  const script = "for (const name of process.argv.slice(1)) { require(name); import(name); }";
  await run(folder, process.execPath, "--input-type=commonjs", "--eval", script, ...specifiers);
}

for (const id of ["sitemap", "robots", "html", "link-extractor", "exporters", "extract", "documents"]) {
  test(`@crawl/${id} type-checks and runs without core`, async () => {
    const folder = project(id);
    await install(folder, ...withSiblings([id]).map(tarball));
    const siblings = readdirSync(join(folder, "node_modules/@crawl")).filter((name) => name !== id);
    assert.deepEqual(siblings, id === "sitemap" || id === "robots" || id === "html" ? [] : ["html"]);
    await compile(folder, id);
    await run(folder, process.execPath, `${id}.js`, origin);
    await assertLoads(folder, [`@crawl/${id}`]);
  });
}

test("@crawl/sitemap has types under `module: commonjs`, and a bundle of its readers has no node:fs", async () => {
  const folder = project("commonjs");
  await install(folder, tarball("sitemap"));
  // Before TypeScript 6, that setting chose the resolution `node10`, which does not read `exports`.
  const flags = "--module commonjs --moduleResolution node10 --ignoreDeprecations 6.0 --outDir cjs";
  await compile(folder, "sitemap-readers", { flags });
  await run(folder, tool("esbuild"), "sitemap-readers.ts", "--bundle", "--platform=node", "--outfile=bundle.cjs");
  assert.doesNotMatch(readFileSync(join(folder, "bundle.cjs"), "utf8"), /"(node:)?fs(\/promises)?"/);
  assert.deepEqual(await itemsFrom(folder, process.execPath, "bundle.cjs", origin), [{ parsed: 1, walked: 6 }]);
});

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

test("the tarballs of a plain `npm pack` together crawl, and name an optional package that is missing", async () => {
  const folder = project("together");
  const crawl = localCommand(folder);
  const plain = await packFolders(
    packages.map((each) => each.folder),
    project("plain"),
  );
  await install(folder, ...withSiblings(["cli"]).map((id) => plain[ids.indexOf(id)]));
  await assertCrawls(folder, crawl, origin);
  await compile(folder, "spider");
  const redis = ["--redis", origin.replace("http", "redis"), "--job", "demo"];
  await assert.rejects(run(folder, crawl, origin, ...redis), /install.*@crawl\/redis/i);
  await assert.rejects(run(folder, crawl, origin, "--render"), /install.*@crawl\/browser/i);
  await assert.rejects(run(folder, crawl, origin, "--warc", "site.warc"), /install.*@crawl\/archive/i);
  await assert.rejects(run(folder, crawl, "mcp"), /install.*@crawl\/mcp/i);

  await install(folder, ...plain);
  await assertLoads(folder, entries);
  for (const id of ids) assert.ok(existsSync(join(folder, "node_modules/@crawl", id, "LICENSE")), `${id}: no LICENSE`);
});

test("pnpm installs the tarballs in a project, and the command globally", async () => {
  const folder = project("with-pnpm");
  await pnpm(folder, "add", ...tarballs);
  await assertLoads(folder, entries);
  await assertCrawls(folder, localCommand(folder), origin);
  await compile(folder, "plugin");
  await pnpm(folder, "add", "--global", ...withSiblings(["cli"]).map(tarball));
  await assertCrawls(project("global-pnpm"), join(home, "pnpm/crawl"), origin);
});

test("each example compiles alone against the installed packages", async () => {
  const folder = project("examples");
  await install(folder, ...ids.map(tarball));
  const names = readdirSync(join(root, "examples")).filter((name) => name.endsWith(".ts"));
  for (const name of names) await compile(folder, basename(name, ".ts"), { from: "examples" });
});

test("functions with optional settings work as callbacks of map and forEach", async () => {
  const folder = project("callbacks");
  await install(folder, ...withSiblings(["core", "html", "http", "link-extractor"]).map(tarball));
  await compile(folder, "callbacks");
  await run(folder, process.execPath, "callbacks.js");
});

test("a spider that esbuild has bundled runs with no node_modules", async () => {
  const [folder, elsewhere] = [project("bundling"), project("bundled")];
  await install(folder, ...withSiblings(["spider"]).map(tarball));
  cpSync(join(root, "scripts/consumers/bundled.ts"), join(folder, "bundled.ts"));
  // CommonJS dependencies, such as undici, need a require of their own in an ES module.
  const banner =
    'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);';
  for (const [file, ...options] of [["spider.mjs", "--format=esm", `--banner:js=${banner}`], ["spider.cjs"]]) {
    const target = `--outfile=${join(elsewhere, file)}`;
    await run(folder, tool("esbuild"), "bundled.ts", "--bundle", "--platform=node", target, ...options);
    const items = await itemsFrom(elsewhere, process.execPath, file, origin);
    assert.deepEqual(items, [{ root: "offers" }, { name: "Copper kettle", markdown: "# Copper kettle" }]);
  }
});

test("a git URL of the root gives the command and every package, and the walk-through and recipes work", async () => {
  const folder = project("from-git");
  const places = { "file:///path/to/crawl": pathToFileURL(await repository()), "127.0.0.1:8080": new URL(origin).host };
  for (const page of ["tutorial", "recipes"]) await followPage(join(root, `docs/${page}.md`), folder, places);
  await assertLoads(folder, entries);
  await assertCrawls(folder, localCommand(folder), origin);
  await compile(folder, "spider");
});

test("the root's tarball installs globally, and crawls from a folder with no packages", async () => {
  const prefix = project("prefix");
  await install(prefix, "--global", "--prefix", prefix, ...(await packFolders([root], home)));
  await assertCrawls(project("elsewhere"), join(prefix, "bin/crawl"), origin);
});

for (const name of ["excel-exporter", "postgres-exporter"])
  test(`examples/${name} builds against the packed core, and loads`, async () => {
    const folder = project(name);
    copySource(join(root, "examples", name), folder);
    await install(folder, "--save-dev", tarball("core"));
    await run(folder, "npm", "run", "build");
    await run(folder, process.execPath, "dist/index.js");
  });
