import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const root = fileURLToPath(new URL("..", import.meta.url));

export const readManifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

export const writeManifest = (folder, manifest) =>
  writeFileSync(join(folder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);

/** Every package of the repository. Its `id` is its folder's name, such as "sitemap". */
export const packages = readdirSync(join(root, "packages"))
  .map((id) => ({ id, folder: join(root, "packages", id) }))
  .filter(({ folder }) => existsSync(join(folder, "package.json")))
  .map((each) => ({ ...each, manifest: readManifest(each.folder) }));

/** The ids of packages, and of all the siblings that npm would look for to install them. */
export function withSiblings(ids) {
  const all = new Set(ids);
  for (const id of all) {
    const { dependencies, peerDependencies, peerDependenciesMeta } = packages.find((each) => each.id === id).manifest;
    for (const name of Object.keys({ ...dependencies, ...peerDependencies }))
      if (name.startsWith("@crawl/") && !peerDependenciesMeta?.[name]?.optional) all.add(name.slice("@crawl/".length));
  }
  return [...all];
}

/** Packs folders that are built already, and gives the paths of their tarballs in the same order. */
export async function packFolders(folders, destination) {
  const printed = await run(destination, "npm", "pack", "--ignore-scripts", ...folders);
  return printed.match(/^\S+\.tgz$/gm).map((file) => join(destination, file));
}

/** The path of a development tool's command. */
export const tool = (name) => join(root, "node_modules/.bin", name);

// `npm run --silent` passes its setting on, and an npm started from here would then fail without saying why.
delete process.env.npm_config_loglevel;

/** Runs a program and gives its stdout. If it fails, the error's message has all that it printed. */
export async function run(cwd, program, ...args) {
  try {
    return (await promisify(execFile)(program, args, { cwd, timeout: 600_000, maxBuffer: 2 ** 26 })).stdout;
  } catch (error) {
    throw new Error(`In ${cwd}: ${error.message}\n${error.stdout ?? ""}`);
  }
}

/** Prints a check's problems and fails the process, or else prints `success`. */
export function report(problems, success) {
  if (problems.length === 0) return console.log(`✔ ${success}`);
  for (const problem of new Set(problems)) console.error(`✖ ${problem}`);
  process.exitCode = 1;
}
