import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Plugin } from "@crawl/core";
import { messageOf, usageError } from "../usage-error.ts";

/** What one `--plugin` names. */
export interface LoadedPlugin {
  /** A package's name, or a file's absolute path. */
  specifier: string;
  /** Whether its default export had to be called. */
  isFunction: boolean;
  plugins: Plugin[];
}

const PATH = /^[./\\]|^[a-z]:[/\\]|^[^@][^/]*\.[cm]?[jt]s$/i;

/** Node reads a package's `exports` only when it is imported by name, as its own files may do. */
async function entryOf(path: string): Promise<string> {
  const manifest = join(path, "package.json");
  if (!existsSync(manifest)) return path;
  const { name, exports } = JSON.parse(readFileSync(manifest, "utf8"));
  const entry = name && exports && (await import("./modules.ts")).importerAt(manifest).esmResolve(name, { try: true });
  return entry ? fileURLToPath(entry) : path;
}

async function load(given: string): Promise<LoadedPlugin> {
  const isPath = PATH.test(given) || statSync(given, { throwIfNoEntry: false })?.isFile();
  const specifier = isPath ? await entryOf(resolve(given)) : given;
  if (isPath && !existsSync(specifier)) throw usageError(`--plugin: there is no file at ${given}.`);
  const importer = (await import("./modules.ts")).importerAt(isPath ? specifier : "plugin.js");
  if (!isPath && !importer.esmResolve(specifier, { try: true }))
    throw usageError(`--plugin: ${given} is neither a file nor a package that is installed in ${process.cwd()}.`);
  try {
    const exported = await importer.import(specifier, { default: true });
    const isFunction = typeof exported === "function";
    const plugins = [isFunction ? await exported() : exported].flat(Infinity);
    if (plugins.length > 0 && plugins.every((plugin) => typeof plugin?.name === "string" && typeof plugin === "object"))
      return { specifier, isFunction, plugins };
  } catch (error) {
    throw usageError(`--plugin: cannot load ${given}: ${messageOf(error).split("\nRequire stack")[0]}`);
  }
  const advice = 'It must be a plugin, such as { name: "mine" }, a list of plugins, or a function that gives one.';
  throw usageError(`--plugin: ${given} has no plugin as its default export. ${advice}`);
}

/** Loads files and packages, in order. Packages are looked for from the working folder. */
export async function loadPlugins(given: readonly string[] = []): Promise<LoadedPlugin[]> {
  const loaded: LoadedPlugin[] = [];
  for (const each of given) loaded.push(await load(each));
  return loaded;
}

export const pluginsOf = async (given: readonly string[] | undefined): Promise<Plugin[]> =>
  (await loadPlugins(given)).flatMap(({ plugins }) => plugins);
