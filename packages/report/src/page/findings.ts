import { formatCount } from "../units.ts";
import { choice, go, pagedList, searchBox } from "./controls.ts";
import type { Listing, Tally } from "./listing.ts";
import { html, type Markup } from "./markup.ts";

/** A longer list keeps a screen's height, or the page would jump as a search narrows it. */
export const FEW = 5;

const groupButton = (filter: string, label: string, count: number, fresh: number, tone?: string): Markup =>
  html`<button class="${tone}" value="${filter}" data-go="${go({ filter, from: "" })}">${label} <b data-all="${formatCount(count)}" data-new="${formatCount(fresh)}">${formatCount(count)}</b></button>`;

/** The list's controls. The page's script fills in the rows. */
export function findings({ groups }: Listing, hasBaseline = false): Markup {
  const sum = (key: "count" | "fresh"): number => groups.reduce((total, group) => total + group[key], 0);
  const cutNote = ({ name, count, kept }: Tally): Markup | false =>
    kept < count && html`<p class="faint">${name}: ${formatCount(count - kept)} more are not shown.</p>`;
  const names = groups.map(({ name }) => [name, name] as const);
  return html`<section id="findings"><h2>Findings</h2><div class="panes${sum("count") > FEW && " long"}">
<div id="groups" role="group" aria-label="Rules">${groupButton("", "Everything", sum("count"), sum("fresh"))}${groups.map(({ name, count, fresh, tone }) => groupButton(name, name, count, fresh, tone))}</div>
<div><div class="controls">
${searchBox("", "Search", "URL, cause or link text. Press /")}
${choice("filter", "Show", [["", "Everything"], ["error", "Errors"], ["warning", "Warnings"], ...names])}
${choice("sort", "Sort", [
  ["", "Most urgent"],
  ["count", "Most referred to"],
  ["url", "By URL"],
])}
</div>
${hasBaseline && html`<p><label><input id="new" type="checkbox" checked autocomplete="off"> Only new findings, which the baseline does not have</label></p>`}
${groups.map(cutNote)}
${pagedList("")}</div></div></section>`;
}
