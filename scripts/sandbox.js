import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { root, run, tool, writeManifest } from "./workspace.js";

/** The newest major version that runs on Node 20. */
const PNPM = "pnpm@10.34.9";

export const install = (folder, ...args) =>
  run(folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...args);

export const localCommand = (folder, name = "crawl") => join(folder, "node_modules/.bin", name);

const isSource = (path) => !["node_modules", "dist", "out", ".git", ".turbo"].includes(basename(path));
export const copySource = (from, to) => cpSync(from, to, { recursive: true, filter: isSource });

const parseLines = (text) => text.match(/.+/g)?.map((line) => JSON.parse(line)) ?? [];

/** Runs a program that prints JSON Lines, and gives the values. */
export const itemsFrom = async (...command) => parseLines(await run(...command));

export const commitAll = async (repository, message) => {
  await run(repository, "git", "add", ".");
  await run(repository, "git", "commit", "--message", message);
};

/** Type-checks a file as a strict user would, libraries' types included, and compiles it. */
export async function compile(folder, names, { from = "scripts/consumers", flags = "--module nodenext" } = {}) {
  const files = [names].flat().map((name) => `${name}.ts`);
  for (const file of files) cpSync(join(root, from, file), join(folder, file));
  const options = `--strict --target es2023 --lib es2023 --types node ${flags}`.split(" ");
  await run(folder, tool("tsc"), ...files, ...options, "--typeRoots", join(root, "node_modules/@types"));
}

/** The command `crawl` crawls the demo site, and runs a spider file. */
export async function assertCrawls(folder, crawl, origin) {
  const pages = await itemsFrom(folder, crawl, origin, "--state", "state", "--markdown");
  assert.equal(pages.length, 8, "the demo site has 8 pages");
  assert.match(pages.find(({ url }) => url === `${origin}/blog/brewing`).markdown, /# Brewing times/);

  cpSync(join(root, "scripts/consumers/spider.ts"), join(folder, "spider.ts"));
  const products = await itemsFrom(folder, "env", `SITE=${origin}`, crawl, "run", "spider.ts");
  assert.deepEqual(products.map(({ sku }) => sku).sort(), ["KT-1", "MG-3", "ST-4", "TP-2"]);
}

/** A temporary folder for projects, far from the repository's node_modules. */
export function createSandbox() {
  const home = mkdtempSync(join(tmpdir(), "crawl-installs-"));
  process.on("exit", () => rmSync(home, { recursive: true, force: true }));
  let pnpmInstalled;

  /** Makes an empty project, and gives its folder. */
  function project(name) {
    const folder = join(home, name);
    mkdirSync(folder);
    writeManifest(folder, { private: true, type: "module" });
    return folder;
  }

  return {
    home,
    project,
    /** Makes a git repository of the files as they are now, so that changes are checked before they are committed. */
    async repository() {
      const folder = project("repository");
      copySource(root, folder);
      await run(folder, "git", "init", "--initial-branch=main");
      const settings = { "user.name": "check", "user.email": "check@example.com", "commit.gpgsign": "false" };
      for (const setting of Object.entries(settings)) await run(folder, "git", "config", ...setting);
      await commitAll(folder, "Check");
      return folder;
    },
    /** Runs pnpm, which is installed at its first use. Its global commands go into `home/pnpm`. */
    async pnpm(folder, ...args) {
      const own = join(home, "pnpm");
      pnpmInstalled ??= install(project("pnpm"), PNPM);
      await pnpmInstalled;
      const env = [`PNPM_HOME=${own}`, `PATH=${own}:${process.env.PATH}`, "npm_config_update_notifier=false"];
      return run(folder, "env", ...env, localCommand(own, "pnpm"), ...args, `--cache-dir=${join(own, "cache")}`);
    },
  };
}
