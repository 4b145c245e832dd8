import type { Response } from "@crawl/core";
import { metaReader } from "./meta-tags.ts";

/** What a page's robots meta tags and X-Robots-Tag headers ask of this crawler. */
export interface PageRobots {
  /** `noindex` or `none` is among the directives. */
  noindex: boolean;
  /** `nofollow` or `none` is among the directives. */
  nofollow: boolean;
  /** Each once, in lower case, such as `noarchive` or `max-snippet:20`. */
  directives: string[];
}

// A comma before a digit is inside the date of `unavailable_after`.
const SEPARATOR = /[,;](?!\s*\d)/;
const BOT_PREFIX = /^\s*(?!max-|unavailable_after)([a-z][\w./-]*|\*)\s*:/;

/** Makes a function that reads a response's directives for the crawler called `name`. */
export function directiveReader(name: string): (response: Response) => PageRobots {
  const readMeta = metaReader(name);
  return ({ headers, body }) => {
    const header = headers["x-robots-tag"];
    const contents = /html|^$/i.test(headers["content-type"] ?? "") ? readMeta(body) : [];
    if (!header && contents.length === 0) return { noindex: false, nofollow: false, directives: [] };

    const entries = [
      ...(header ?? "").split("\n").flatMap((line) => ownEntries(line, name)),
      ...contents.flatMap(toEntries),
    ];
    const found = new Set(entries.flatMap(toDirectives));
    return {
      noindex: found.has("noindex") || found.has("none"),
      nofollow: found.has("nofollow") || found.has("none"),
      // A copy, since a slice would keep the whole page in memory.
      directives: structuredClone([...found]),
    };
  };
}

function toEntries(list: string): string[] {
  return list.toLowerCase().split(SEPARATOR);
}

/** A bot's prefix holds until the next prefix or the end of its header. Repeated headers arrive on separate lines. */
function ownEntries(header: string, name: string): string[] {
  let isOwn = true;
  return toEntries(header).flatMap((entry) => {
    const [prefix = "", bot] = BOT_PREFIX.exec(entry) ?? [];
    if (bot) isOwn = bot === name || bot === "robots" || bot === "*";
    return isOwn ? [entry.slice(prefix.length)] : [];
  });
}

/** Authors also separate directives with spaces alone. */
function toDirectives(entry: string): string[] {
  const words = entry.trim().replace(/\s+/g, " ").replace(/ ?: ?/g, ":");
  return words.match(/unavailable_after:.*|\S+/g) ?? [];
}
