import { counted } from "../words.ts";
import type { Graph } from "./graph.ts";
import type { Links } from "./links.ts";

/** How many folders deep a site is looked for on its host. */
const MAX_FOLDERS = 4;

/** Each way to part a URL into a base and a path. */
function* splits(url: string): Generator<[base: string, path: string]> {
  const bare = url.replace(/\?.*/, "");
  let slash = bare.indexOf("/", bare.indexOf("//") + 2);
  for (let folders = 0; slash >= 0 && folders <= MAX_FOLDERS; folders++, slash = bare.indexOf("/", slash + 1))
    yield [bare.slice(0, slash + 1), bare.slice(slash + 1)];
}

/**
 * For a folder that was given no base URL: a sentence on the one that its links suggest. That is the base under which
 * most of the outside or broken URLs are files of the folder.
 */
export function baseUrlNote(graph: Graph, links: Links, root: string, fileAt: (url: string) => unknown): string[] {
  const bases = new Map<string, { all: number; found: number }>();
  const canonicals = new Set(Array.from(graph.pages.values(), ({ canonical }) => canonical));
  for (let id = 0; id < graph.urls.size; id++) {
    const url = graph.urls.at(id);
    if (!links.referred[id] || graph.urls.isInvalid(id) || (graph.isOwn(id) && !graph.outcomeOf(id)?.failure)) continue;
    for (const [base, path] of splits(url)) {
      // Any site's home page would match the folder's index.
      if (base === root || (/^(?:index\.html?)?$/.test(path) && !canonicals.has(id))) continue;
      const tally = bases.get(base) ?? { all: 0, found: 0 };
      bases.set(base, tally);
      tally.all++;
      if (fileAt(root + path)) tally.found++;
    }
  }
  const [best] = [...bases]
    .filter(([, { all, found }]) => found >= all / 2)
    .sort(([a, ours], [b, theirs]) => theirs.found - ours.found || a.length - b.length);
  if (!best) return [];
  const [base, { found }] = best;
  const [shown, address] = base.startsWith(root)
    ? [base.slice(root.length - 1), base.replace(root, "https://example.com/")]
    : [base, base];
  return [
    `The folder has the files of ${counted(found, "URL")} under ${shown}. If it will live there, give --base-url ${address}`,
  ];
}
