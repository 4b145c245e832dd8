import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Spider } from "@crawl/spider";
import { messageOf, usageError } from "../usage-error.ts";
import { importerAt } from "./modules.ts";

/** A file's default export: a spider, or a function that makes one from the arguments. */
export async function loadSpider(file: string, args: Record<string, string>): Promise<Spider<unknown>> {
  if (!existsSync(file)) throw usageError(`There is no spider file at ${file}.`);
  const cannotLoad = (error: unknown): never => {
    throw usageError(`Cannot load ${file}: ${messageOf(error)}`);
  };
  const exported: unknown = await importerAt(file).import(resolve(file), { default: true }).catch(cannotLoad);
  if (typeof exported !== "function" && Object.keys(args).length > 0)
    throw usageError(`${file} takes no arguments. Write: export default (args) => defineSpider({ … }).`);
  const make = async (): Promise<unknown> => (typeof exported === "function" ? exported(args) : exported);
  const spider = (await make().catch(cannotLoad)) as Spider<unknown> | undefined;
  if (typeof spider?.start === "function") return spider;
  throw usageError(`${file} has no spider as its default export. Write: export default defineSpider({ … }).`);
}
