import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Fetched, Request } from "@crawl/core";
import { httpError } from "../errors.ts";
import { readEntry } from "./entry.ts";

export async function checkExists(dir: string): Promise<void> {
  if ((await stat(dir).catch(() => undefined))?.isDirectory()) return;
  throw httpError("CRAWL_BAD_OPTION", `There is no cache at ${dir}. Fill it with a run that is not --offline.`);
}

/** The answer for what the cache lacks. A missing robots.txt must forbid nothing, or it would hide the cached pages. */
export function missing({ url, auxiliary, resource, handler }: Request): Fetched {
  const isRobots = auxiliary && (!resource || handler === undefined) && new URL(url).pathname === "/robots.txt";
  return isRobots ? { url, status: 404, headers: {}, body: new Uint8Array() } : { skip: "not-cached" };
}

/** The successful answers in a cache, in the same order each time. */
export async function* pagesIn(dir: string): AsyncGenerator<{ url: string; type: string }> {
  for (const folder of (await readdir(dir)).filter((name) => /^[\da-f]{2}$/.test(name)).sort()) {
    for (const name of (await readdir(join(dir, folder))).sort()) {
      // A name with a dot is that of an entry which was never finished.
      const entry = name.includes(".") ? undefined : await readEntry(join(dir, folder, name));
      if (entry?.status === 200 && entry.bytes > 0) yield { url: entry.url, type: entry.headers["content-type"] ?? "" };
    }
  }
}
