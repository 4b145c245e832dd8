import { formatCount } from "../units.ts";
import { html, type Markup } from "./markup.ts";

const SECTIONS_SHOWN = 14;
/** The last column also has every deeper page. */
const DEEPEST = 7;
const UNREACHED = DEEPEST + 1;
/** Sections are told apart to this many folders. */
const MAX_FOLDERS = 3;

interface Section {
  /** Pages by depth, those of its subsections included. */
  counts: number[];
  children: Map<string, Section>;
}

const newSection = (): Section => ({ counts: Array(UNREACHED + 1).fill(0), children: new Map() });
const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
const minus = (counts: number[], parts: number[][]): number[] =>
  counts.map((count, depth) => count - sum(parts.map((part) => part[depth] ?? 0)));

/** Counts pages by section and depth, and draws them as a grid whose cells darken with the count. */
export class SitePicture {
  readonly #root = newSection();

  add(url: string, depth: number | null): void {
    const [origin, path = ""] = /^(\w+:\/\/[^/]*\/)([^?#]*)/.exec(url)?.slice(1) ?? [url];
    const folders = path.split("/").slice(0, -1).slice(0, MAX_FOLDERS);
    const column = depth === null ? UNREACHED : Math.min(depth, DEEPEST);
    let section = this.#root;
    (section.counts[column] as number)++;
    for (const name of [origin as string, ...folders.map((folder) => `${folder}/`)]) {
      const child = section.children.get(name) ?? newSection();
      section.children.set(name, child);
      (child.counts[column] as number)++;
      section = child;
    }
  }

  /** The origin with most pages. */
  get origin(): string {
    const [largest] = [...this.#root.children].sort(([, a], [, b]) => sum(b.counts) - sum(a.counts));
    return largest?.[0].slice(0, -1) ?? "";
  }

  /** `depthMeans` is what the columns count. */
  render(depthMeans: string): Markup {
    const { counts } = this.#root;
    if (sum(counts) === 0) return html``;
    const rows = this.#rows();
    const deepest = counts.slice(0, UNREACHED).findLastIndex(Boolean);
    const columns = [...counts.keys()].filter((depth) => depth <= deepest || counts[depth]);
    // The last row may add up many sections, and would make all the others look pale.
    const most = Math.max(...rows.slice(0, SECTIONS_SHOWN).flatMap((row) => row.counts));
    const heading = (depth: number): string =>
      depth === UNREACHED ? "no path" : `${depth}${depth === DEEPEST ? "+" : ""}`;
    const cell = (count = 0): Markup =>
      count === 0
        ? html`<td></td>`
        : html`<td class="heat${Math.ceil(5 * Math.sqrt(Math.min(count / most, 1)))}">${formatCount(count)}</td>`;
    const row = ({ label, prefix, counts }: (typeof rows)[number]): Markup =>
      html`<tr><th scope="row">${prefix ? html`<button class="plain" data-search="in:${prefix}">${label}</button>` : label}</th>${columns.map((depth) => cell(counts[depth]))}<td>${formatCount(sum(counts))}</td></tr>`;
    return html`<section id="picture"><h2>The site by section and depth</h2>
<p class="faint">Pages, by ${depthMeans}. Choose a section to see its findings.</p>
<div class="scroll" tabindex="0" role="group" aria-label="Pages by section and depth"><table class="grid">
<tr><th scope="col">Section</th>${columns.map((depth) => html`<th scope="col">${heading(depth)}</th>`)}<th scope="col">All</th></tr>
${rows.map(row)}</table></div></section>`;
  }

  /** The sections are the folders below the one that all pages share. */
  #rows(): { label: string; prefix?: string; counts: number[] }[] {
    let top = this.#root;
    let prefix = "";
    for (;;) {
      const whole = [...top.children].find(([, child]) => sum(child.counts) === sum(top.counts));
      if (!whole) break;
      prefix += whole[0];
      top = whole[1];
    }
    const label = (path: string): string => (prefix ? path.replace(/^\w+:\/\/[^/]*/, "") : path);
    const all = [...top.children]
      .map(([name, { counts }]) => ({ label: label(prefix + name), prefix: prefix + name, counts }))
      .sort((a, b) => sum(b.counts) - sum(a.counts) || (a.label < b.label ? -1 : 1));
    const shown = all.slice(0, SECTIONS_SHOWN);
    const direct = minus(
      top.counts,
      all.map(({ counts }) => counts),
    );
    const others = minus(top.counts, [direct, ...shown.map(({ counts }) => counts)]);
    return [
      { label: label(prefix), counts: direct },
      ...shown,
      { label: `${formatCount(all.length - shown.length)} more`, counts: others },
    ].filter(({ counts }) => sum(counts) > 0);
  }
}
