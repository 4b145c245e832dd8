import { readable } from "../text.ts";
import { formatCount } from "../units.ts";

/** The last depth stands for every deeper one too. */
export const DEEPEST = 7;
export const UNREACHED = DEEPEST + 1;
/** A page deeper than this is called deep. */
export const SHALLOW = 3;
const LARGEST_SHOWN = 14;
const DEEPEST_SHOWN = 10;
/** Sections are told apart to this many folders. */
const MAX_FOLDERS = 3;
/** Further pages are counted but not listed. */
const KEPT = 500_000;

interface Folder {
  /** Pages by depth, those of its subfolders included. */
  counts: number[];
  children: Map<string, Folder>;
}

/** A row of the picture. Only a folder has a `prefix`; the other two are the pages beside the folders, and the rest. */
export interface Section {
  label: string;
  prefix?: string;
  counts: number[];
}

const newFolder = (): Folder => ({ counts: Array(UNREACHED + 1).fill(0), children: new Map() });
export const sum = (counts: readonly number[]): number => counts.reduce((total, count) => total + count, 0);
export const deepOf = (counts: readonly number[]): number => sum(counts.slice(SHALLOW + 1, UNREACHED));
const total = (folders: readonly Pick<Folder, "counts">[]): number[] =>
  newFolder().counts.map((_, depth) => sum(folders.map(({ counts }) => counts[depth] ?? 0)));

/** The origin, and then the folders, each with its last slash. */
function partsOf(url: string): string[] {
  const [origin = url, path = ""] = /^(\w+:\/\/[^/]*\/)([^?#]*)/.exec(url)?.slice(1) ?? [];
  return [origin, ...(path.match(/[^/]*\//g) ?? []).slice(0, MAX_FOLDERS)];
}

/** A site's pages, counted by section and depth. */
export class SitePages {
  readonly listed: { url: string; depth: number | null; title: string }[] = [];
  readonly #root = newFolder();

  add(url: string, depth: number | null, title = ""): void {
    if (this.listed.length < KEPT) this.listed.push({ url, depth, title });
    const column = depth === null ? UNREACHED : Math.min(depth, DEEPEST);
    let folder = this.#root;
    (folder.counts[column] as number)++;
    for (const name of partsOf(url)) {
      const child = folder.children.get(name) ?? newFolder();
      folder.children.set(name, child);
      (child.counts[column] as number)++;
      folder = child;
    }
  }

  /** All pages, by depth. */
  get counts(): readonly number[] {
    return this.#root.counts;
  }

  /** The origin with most pages. */
  get origin(): string | undefined {
    const [largest] = [...this.#root.children].sort(([, a], [, b]) => sum(b.counts) - sum(a.counts));
    return largest?.[0].slice(0, -1);
  }

  /** The folders below the one that all pages share: the largest, and those with the most deep pages. */
  sections(): { sections: Section[]; sectionOf: (url: string) => number } {
    let [top, prefix, level] = [this.#root, "", 0];
    for (; ; level++) {
      const whole = [...top.children].find(([, child]) => sum(child.counts) === sum(top.counts));
      if (!whole) break;
      [prefix, top] = [prefix + whole[0], whole[1]];
    }
    const label = (path: string): string => readable(prefix ? path.replace(/^\w+:\/\/[^/]*/, "") : path);
    const all = [...top.children]
      .map(([name, { counts }]) => ({ name, label: label(prefix + name), prefix: prefix + name, counts }))
      .sort((a, b) => sum(b.counts) - sum(a.counts) || (a.label < b.label ? -1 : 1));
    const smaller = all.slice(LARGEST_SHOWN).sort((a, b) => deepOf(b.counts) - deepOf(a.counts));
    const deep = smaller.slice(0, DEEPEST_SHOWN).filter(({ counts }) => deepOf(counts) > 0);
    const [shown, folded] = [[...all.slice(0, LARGEST_SHOWN), ...deep], smaller.slice(deep.length)];
    const inFolders = total(all);
    const direct = { label: label(prefix), counts: top.counts.map((count, depth) => count - (inFolders[depth] ?? 0)) };
    const rest = { label: `${formatCount(folded.length)} more`, counts: total(folded) };
    const sections = [direct, ...shown, rest].filter(({ counts }) => sum(counts) > 0);
    const places = new Map(shown.map((section) => [section.name, sections.indexOf(section)]));
    function sectionOf(url: string): number {
      const name = partsOf(url)[level];
      return name === undefined ? 0 : (places.get(name) ?? sections.length - 1);
    }
    return { sections, sectionOf };
  }
}
