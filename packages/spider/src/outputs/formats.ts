import { sep } from "node:path";
import type { Plugin } from "@crawl/core";
import { type ExportOptions, exportTo } from "@crawl/exporters";
import { optionError } from "../options/option-error.ts";
import { providedOutput } from "./provided-output.ts";

/** Makes the plugin that exports to a path or a URL. */
export type Format = (
  target: string,
  options: ExportOptions,
) => Plugin<never> | Plugin | Promise<Plugin<never> | Plugin>;

declare module "@crawl/core" {
  interface Provides {
    /** Output formats, by the ending of a file's name, such as `".xlsx"`, or by a URL's scheme, such as `"postgres:"`. */
    formats?: Record<string, Format>;
  }
}

/** A URL's scheme, with its colon. It needs two letters, since `C:` is a Windows drive. */
const schemeOf = (target: string): string | undefined => /^[a-z][a-z\d+.-]+:/i.exec(target)?.[0].toLowerCase();

export const isUrl = (target: string): boolean => target.startsWith("//", schemeOf(target)?.length ?? Infinity);
export const isFolder = (target: string): boolean => !isUrl(target) && (target.endsWith("/") || target.endsWith(sep));

function formatOf(target: string, formats: Record<string, Format>): Format {
  const table = new Map(Object.entries(formats).map(([key, format]) => [key.toLowerCase(), format]));
  const scheme = schemeOf(target);
  const byScheme = scheme && table.get(scheme);
  if (byScheme) return byScheme;
  if (isUrl(target)) throw optionError(`No plugin provides outputs to ${scheme}// addresses. Add one with --plugin.`);
  const name = isFolder(target) ? "/" : target.toLowerCase();
  const [ending] = [...table.keys()].filter((key) => name.endsWith(key)).sort((a, b) => b.length - a.length);
  const byEnding = ending && table.get(ending);
  if (byEnding) return byEnding;
  const known = [...table.keys()].filter((key) => key.startsWith(".") && !key.endsWith(".gz"));
  throw optionError(
    `Cannot tell a format from the name ${target}. End it in one of ${known.join(", ")}, the text formats with or without .gz; in / for a folder of Markdown files; or add a format with --plugin.`,
  );
}

/** The plugin that exports to `target`. `fill` puts the run's time into a name, once the run has begun. */
export function outputPlugin(
  target: string,
  formats: Record<string, Format>,
  options: ExportOptions,
  fill: (name: string) => string,
): Plugin {
  const format = formatOf(target, formats);
  // The built-in exporters need no wrapper: they fill in `{time}`, check their options and send `output` events by
  // themselves.
  if (format === exportTo) return exportTo(target, options);
  return providedOutput(target, (filled) => format(filled, options) as Plugin | Promise<Plugin>, fill);
}
