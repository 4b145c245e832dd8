import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createEngine } from "@crawl/core";
import { download, files } from "@crawl/files";
import { http } from "@crawl/http";
import { robots } from "@crawl/robots/plugin";
import { readLines, recordingLogger, scratch } from "./support.ts";

export const png = (body) => ({ headers: { "content-type": "image/png" }, body });

/** Each start page is a JSON list of what `download` takes, and gives an item for each. */
export async function crawlFiles(urls, { plugins = [], cacheDir, dir = scratch(), ...options } = {}) {
  const [items, logger] = [[], recordingLogger()];
  const parse = (page) => JSON.parse(Buffer.from(page.body)).map((file) => ({ file, path: download(page, file) }));
  const result = await createEngine({ handlers: { parse }, logger })
    .use([
      ...http({ retryDelayMs: 1, maxBytes: 2000, cacheDir, headers: { authorization: "made up" } }),
      robots(),
      ...plugins,
    ])
    .use([files({ dir, ...options }), { name: "keep", on: { item: ({ item }) => items.push(item) } }])
    .run(urls);
  const contents = items.map(({ path }) => path && readFileSync(join(dir, path), "utf8"));
  return { ...result, ...logger, items, contents, dir, manifest: readLines(join(dir, "manifest.jsonl")) };
}
