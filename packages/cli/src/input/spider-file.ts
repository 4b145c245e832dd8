import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { Spider } from "@crawl/spider";
import { createJiti } from "jiti";
import { messageOf, usageError } from "../usage-error.ts";

/** What a spider may import even from a folder with no node_modules. */
const PACKAGES = [
  "audit",
  "core",
  "exporters",
  "files",
  "html",
  "html/markdown",
  "http",
  "link-extractor",
  "link-extractor/plugin",
  "robots",
  "robots/plugin",
  "sitemap",
  "sitemap/plugin",
  "spider",
  "spider/testing",
  "spider/threads",
  "store",
].map((name) => `@crawl/${name}`);

/** A file's default export: a spider, or a function that makes one from the arguments. */
export async function loadSpider(file: string, args: Record<string, string>): Promise<Spider<unknown>> {
  if (!existsSync(file)) throw usageError(`There is no spider file at ${file}.`);
  const require = createRequire(import.meta.url);
  const virtualModules = {};
  // Each is loaded only if the spider imports it.
  for (const name of PACKAGES) Object.defineProperty(virtualModules, name, { get: () => require(name) });
  const jiti = createJiti(import.meta.url, { virtualModules, fsCache: false });
  const cannotLoad = (error: unknown): never => {
    throw usageError(`Cannot load ${file}: ${messageOf(error)}`);
  };
  const exported: unknown = await jiti.import(resolve(file), { default: true }).catch(cannotLoad);
  if (typeof exported !== "function" && Object.keys(args).length > 0)
    throw usageError(`${file} takes no arguments. Write: export default (args) => defineSpider({ … }).`);
  const make = async (): Promise<unknown> => (typeof exported === "function" ? exported(args) : exported);
  const spider = (await make().catch(cannotLoad)) as Spider<unknown> | undefined;
  if (typeof spider?.start === "function") return spider;
  throw usageError(`${file} has no spider as its default export. Write: export default defineSpider({ … }).`);
}
