import { formatCount } from "../units.ts";
import type { Listing, Tally } from "./listing.ts";
import { html, type Markup } from "./markup.ts";

/** A longer list keeps a screen's height, or the page would jump as a search narrows it. */
const FEW = 5;

const choice = (value: number | string, label: string, count: number, tone?: string): Markup =>
  html`<button class="${tone}" data-group="${value}">${label} <b>${formatCount(count)}</b></button>`;

/** The list's controls. The page's script fills in the rows. */
export function findings({ groups }: Listing, hasBaseline = false): Markup {
  const total = groups.reduce((sum, { count }) => sum + count, 0);
  const cutNote = ({ name, count, kept }: Tally): Markup | false =>
    kept < count && html`<p class="faint">${name}: ${formatCount(count - kept)} more are not shown.</p>`;
  return html`<section id="findings"><h2>Findings</h2><div class="panes${total > FEW && " long"}">
<div id="groups" role="group" aria-label="Rules">${choice("", "Everything", total)}${groups.map(({ name, count, tone }, index) => choice(index, name, count, tone))}</div>
<div><div class="controls">
<label>Search <input id="search" type="search" placeholder="URL, cause or link text. Press /" autocomplete="off"></label>
<label>Show <select id="filter" autocomplete="off"><option value="">Everything<option value="error">Errors<option value="warning">Warnings${groups.map(({ name }, index) => html`<option value="${index}">${name}`)}</select></label>
<label>Sort <select id="sort" autocomplete="off"><option value="urgent">Most urgent<option value="count">Most referred to<option value="url">By URL</select></label>
</div>
${hasBaseline && html`<p><label><input id="new" type="checkbox" autocomplete="off"> Only those that the baseline does not have</label></p>`}
${groups.map(cutNote)}
<p id="status" class="faint" role="status" tabindex="-1"></p>
<noscript><p>The list needs JavaScript.</p></noscript><ol id="rows"></ol>
<div id="pager" hidden><button data-step="-1">Previous</button><button data-step="1">Next</button></div></div></div></section>`;
}
