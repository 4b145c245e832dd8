import { normalize } from "node:path";
import type { Writable } from "node:stream";
import type { Context } from "@crawl/core";
import { type Destination, diskExporter } from "./disk-exporter.ts";
import type { Exporter } from "./exporter.ts";
import { buildFile } from "./files/build-file.ts";
import { folderHooks } from "./folder/hooks.ts";
import { isFolder } from "./folder/manifest.ts";
import { EXTENSIONS, type ExportOptions, extensionOf, formatOf, NAMED } from "./formats/index.ts";
import { streamExporter, streamName } from "./stream-exporter.ts";

/** A plugin for `engine.use` or a spider's `plugins`. One that wraps it should pass on the context, and all hooks. */
export interface ExportPlugin {
  name: string;
  setup: (context?: object) => { exporter: Exporter };
}

/**
 * Exports a crawl's items: to a file, in the format of its extension; to a folder, named with a final `/`, as one
 * Markdown file a page; or to a stream, as JSON Lines. `{time}` in a name gives each run its own. Files change only
 * when the crawl completes, pauses or meets a limit, and a resumed crawl has each item in them once.
 *
 * ```ts
 * engine.use(exportTo("out/products-{time}.csv.gz", { fields: ["sku", "price"] })).use(exportTo(process.stdout));
 * ```
 */
export function exportTo(target: string | Writable, options: ExportOptions = {}): ExportPlugin {
  if (typeof target !== "string")
    return { name: `export ${streamName(target)}`, setup: () => ({ exporter: streamExporter(target) }) };
  const path = normalize(target);
  const name = `export ${path}`;
  if (isFolder(path)) return { name, setup: (context) => folderHooks(path, context as Context | undefined) };
  const format = formatOf(extensionOf(path), path, options);
  const file: Destination = {
    fileOf: (filled) => filled,
    async prepare(filled, warn) {
      await format.load?.();
      return buildFile(filled, format, warn);
    },
  };
  return { name, setup: (context) => ({ exporter: diskExporter(path, file, context as Context | undefined) }) };
}

/** The built-in formats by the ending of an output's name, as a plugin provides its own: `.csv`, `.csv.gz`, and `/`. */
export const formats: Readonly<Record<string, (path: string, options?: ExportOptions) => ExportPlugin>> =
  Object.fromEntries(
    ["/", ...NAMED.keys(), ...EXTENSIONS.flatMap((name) => [`.${name}`, `.${name}.gz`])].map((end) => [end, exportTo]),
  );
