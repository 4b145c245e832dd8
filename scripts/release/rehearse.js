// Makes two releases of a copy of the repository, as CONTRIBUTING.md describes, and installs them as users would.
// They go to a registry on loopback: nothing is published anywhere else, and the repository is left as it is.
import assert from "node:assert/strict";
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { serveDemoSite } from "../../examples/site/server.js";
import { assertCrawls, commitAll, compile, createSandbox, install, itemsFrom, localCommand } from "../sandbox.js";
import { packages, readManifest, run } from "../workspace.js";
import { serveRegistry } from "./registry.js";

const [registry, site, sandbox] = [await serveRegistry(), await serveDemoSite(), createSandbox()];
after(() => [registry, site].map((server) => server.close()));
// Every npm and pnpm started from here takes @crawl/* from the rehearsal's registry, and libraries from the usual one.
process.env["npm_config_@crawl:registry"] = registry.url;
process.env.npm_config_update_notifier = "false";

const repository = await sandbox.repository();
// `npm run` starts a shell, which may drop a variable with such a name.
const token = `${registry.url.replace("http:", "")}:_authToken=rehearsal`;
appendFileSync(join(repository, ".npmrc"), `\n@crawl:registry=${registry.url}\n${token}\n`);
await run(repository, "npm", "ci", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund");

function latest(id) {
  const { versions, "dist-tags": tags } = registry.published.get(`@crawl/${id}`);
  return versions[tags.latest];
}

function addChangeset(id, bump) {
  writeFileSync(
    join(repository, `.changeset/rehearsal-${id}.md`),
    `---\n"@crawl/${id}": ${bump}\n---\n\nA rehearsal.\n`,
  );
}

async function release() {
  await run(repository, "npm", "run", "release:version");
  await commitAll(repository, "Release");
  // With the default registry set too, not even a package outside the scope could be published elsewhere.
  await run(repository, "env", `npm_config_registry=${registry.url}`, "npm", "run", "release:publish");
}

/** The versions of core in a project, one for each copy. */
function coresIn(folder) {
  const paths = readdirSync(join(folder, "node_modules"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name === "core" && entry.parentPath.endsWith("@crawl"))
    .map(({ parentPath }) => join(parentPath, "core"));
  return paths.map((path) => readManifest(path).version);
}

async function assertPluginFits(folder) {
  await compile(folder, "plugin");
  assert.deepEqual(await itemsFrom(folder, process.execPath, "plugin.js", site.origin), [
    { sku: "KT-1", label: "KETTLE" },
  ]);
}

const first = {};

test("packing a package that was never built builds it first", async () => {
  const [{ files }] = JSON.parse(await run(join(repository, "packages/robots"), "npm", "pack", "--dry-run", "--json"));
  for (const wanted of ["dist/index.js", "dist/index.d.ts"])
    assert.ok(
      files.some(({ path }) => path === wanted),
      wanted,
    );
});

test("a release publishes every package", async () => {
  addChangeset("core", "minor");
  await release();
  for (const { id } of packages) first[id] = latest(id);
  assert.match(readFileSync(join(repository, "packages/core/CHANGELOG.md"), "utf8"), /A rehearsal/);
});

test("a program that installs only @crawl/spider runs, with npm and with pnpm", async () => {
  const [withNpm, withPnpm] = [sandbox.project("spider-npm"), sandbox.project("spider-pnpm")];
  await install(withNpm, "@crawl/spider");
  await sandbox.pnpm(withPnpm, "add", "@crawl/spider");
  const script = 'const { items } = await (await import("./spider.js")).default.start(); console.log(items.length);';
  for (const folder of [withNpm, withPnpm]) {
    await compile(folder, "spider");
    const node = [process.execPath, "--input-type=module", "--eval", script];
    assert.deepEqual(await itemsFrom(folder, "env", `SITE=${site.origin}`, ...node), [4]);
  }
});

test("the command installs globally, with npm and with pnpm", async () => {
  const prefix = sandbox.project("prefix");
  await install(prefix, "--global", "--prefix", prefix, "@crawl/cli");
  await assertCrawls(sandbox.project("global-npm"), join(prefix, "bin/crawl"), site.origin);
  await sandbox.pnpm(prefix, "add", "--global", "@crawl/cli");
  await assertCrawls(sandbox.project("global-pnpm"), join(sandbox.home, "pnpm/crawl"), site.origin);
});

test("a second release has only what changed, and raises only the peer range that must rise", async () => {
  appendFileSync(join(repository, "packages/core/src/index.ts"), "export type Rehearsed = true;\n");
  appendFileSync(join(repository, "packages/redis/src/index.ts"), 'export type { Rehearsed } from "@crawl/core";\n');
  addChangeset("core", "minor");
  addChangeset("redis", "minor");
  addChangeset("robots", "patch");
  await release();
  const changed = packages.map(({ id }) => id).filter((id) => latest(id).version !== first[id].version);
  assert.deepEqual(changed, ["core", "redis", "robots"]);
  assert.equal(latest("redis").peerDependencies["@crawl/core"], `>=${latest("core").version}`);
  assert.deepEqual(latest("robots").peerDependencies, first.robots.peerDependencies);
});

test("a newer core beside spider and the command is the only core, and a third party's plugin fits", async () => {
  const names = ["@crawl/spider", "@crawl/cli", "@crawl/core"];
  const [withNpm, withPnpm] = [sandbox.project("newer-npm"), sandbox.project("newer-pnpm")];
  await install(withNpm, ...names);
  // pnpm remembers the first release's list of versions, unless it is asked for one that the list lacks.
  await sandbox.pnpm(withPnpm, "add", ...names.with(2, `@crawl/core@${latest("core").version}`));
  for (const folder of [withNpm, withPnpm]) {
    assert.deepEqual(coresIn(folder), [latest("core").version]);
    await assertPluginFits(folder);
    await assertCrawls(folder, localCommand(folder), site.origin);
  }
});

test("a project upgrades core alone, and still has one", async () => {
  const folder = join(sandbox.home, "spider-npm");
  await install(folder, "@crawl/core@latest");
  assert.deepEqual(coresIn(folder), [latest("core").version]);
});

test("an older core is kept where it will do, and refused where it will not", async () => {
  const folder = sandbox.project("older");
  await install(folder, `@crawl/core@${first.core.version}`, "@crawl/robots");
  assert.deepEqual(coresIn(folder), [first.core.version]);
  await assert.rejects(install(folder, `@crawl/redis@${latest("redis").version}`), /ERESOLVE/);
});
