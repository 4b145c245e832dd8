import { counted, formatCount } from "../units.ts";
import { choice, pagedList, searchBox, toFindings, toPages } from "./controls.ts";
import { FEW } from "./findings.ts";
import { html, type Markup } from "./markup.ts";
import { DEEPEST, deepOf, type Section, SHALLOW, type SitePages, sum, UNREACHED } from "./site-pages.ts";
import type { Strings } from "./strings.ts";

const headingOf = (depth: number): string =>
  depth === UNREACHED ? "no path" : `${depth}${depth === DEEPEST ? "+" : ""}`;

function columnsOf(counts: readonly number[]): number[] {
  const deepest = counts.slice(0, UNREACHED).findLastIndex(Boolean);
  return [...counts.keys()].filter((depth) => depth <= deepest || counts[depth]);
}

/** The pages as a grid whose cells darken with the count, and open the list. `depthMeans` is what the columns count. */
export function sitePicture({ counts: all }: SitePages, sections: Section[], depthMeans: string): Markup {
  const columns = columnsOf(all);
  // The last row may add up many sections, and would make all the others look pale.
  const most = Math.max(...sections.flatMap(({ prefix, counts }, at) => (prefix || at === 0 ? counts : [])));
  const opening = (count: number, section: string, depth?: number): Markup => {
    const name = `${counted(count, "page")}${section && ` in ${section}`}${depth === undefined ? "" : ` at depth ${headingOf(depth)}`}`;
    return html`<button class="plain" aria-label="${name}" data-go="${toPages(section, String(depth ?? ""))}">${formatCount(count)}</button>`;
  };
  const cell = (
    label: string,
    depth: number,
    count = 0,
    heat = Math.ceil(5 * Math.sqrt(Math.min(count / most, 1))),
  ): Markup => (count === 0 ? html`<td></td>` : html`<td class="heat${heat}">${opening(count, label, depth)}</td>`);
  const row = ({ label, counts }: Section): Markup =>
    html`<tr><th scope="row"><button class="plain" data-go="${toPages(label, "")}">${label}</button></th>${columns.map((depth) => cell(label, depth, counts[depth]))}<td>${opening(sum(counts), label)}</td></tr>`;
  const deep = deepOf(all);
  return html`<section id="picture"><h2>The site by section and depth</h2>
<p class="faint">Pages, by ${depthMeans}. Choose a section or a number to see its pages.
${deep > 0 && html`<button class="plain" data-go="${toPages("", "deep")}">${counted(deep, "page")} ${deep === 1 ? "is" : "are"} more than ${SHALLOW} clicks deep.</button>`}</p>
<div class="scroll" tabindex="0" role="group" aria-label="Pages by section and depth"><table class="grid">
<tr><th scope="col">Section</th>${columns.map((depth) => html`<th scope="col">${headingOf(depth)}</th>`)}<th scope="col">All</th></tr>
${sections.map(row)}
<tr class="sums"><th scope="row">All</th>${columns.map((depth) => cell("", depth, all[depth], 0))}<td>${opening(sum(all), "")}</td></tr></table></div></section>`;
}

/** The controls of the list of pages. The page's script fills in the rows. */
export function pageList({ counts, listed }: SitePages, sections: Section[], strings: Strings): Markup {
  const depths = columnsOf(counts).map((depth) => [String(depth), headingOf(depth)] as const);
  const unlisted = sum(counts) - listed.length;
  const findingsIn = ({ label, prefix }: Section): Markup | false =>
    prefix !== undefined &&
    html`<button class="plain" hidden value="${label}" data-go="${toFindings("", `in:${strings.short(prefix)}`)}">Findings in ${label}</button>`;
  return html`<section id="pages" class="${listed.length > FEW && "long"}"><h2>Pages</h2><div class="controls">
${searchBox("page-", "Search pages", listed.some(({ title }) => title) ? "URL or title" : "URL")}
${choice("page-section", "Section", [["", "All"], ...sections.map(({ label }) => [label, label] as const)])}
${choice("page-depth", "Depth", [["", "Any"], ["deep", `More than ${SHALLOW}`], ...depths])}
</div><div id="section-findings">${sections.map(findingsIn)}</div>
${unlisted > 0 && html`<p class="faint">${formatCount(unlisted)} more are counted above, but not listed.</p>`}
${pagedList("page-")}</section>`;
}
