import { formatCount } from "../units.ts";
import type { Listing, Tally } from "./listing.ts";
import { html, type Markup } from "./markup.ts";

const GROUPS_SHOWN = 3;
const PAGES_SHOWN = 5;

const searchButton = (label: string, group: number | string, search: string): Markup =>
  html`<button class="plain" data-group="${group}" data-search="${search}">${label}</button>`;

function card(listing: Listing, { name, tone, fresh, why, how, worst }: Tally): Markup {
  const index = listing.groups.findIndex((group) => group.name === name);
  const example = ({ url, count }: Tally["worst"][number]): Markup =>
    html`<li>${searchButton(listing.short(url), index, url)}${count > 0 && html`<span class="faint">on ${formatCount(count)} ${count === 1 ? "page" : "pages"}</span>`}</li>`;
  return html`<li class="${tone}"><h3><button class="plain" data-group="${index}">${name}</button> <b>${formatCount(fresh)}</b></h3>
<p>${why} <span class="faint">${how}</span></p><ul class="ranked">${worst.map(example)}</ul></li>`;
}

/** One edit to such a page mends many errors. */
function worstPages(listing: Listing): Markup | false {
  const pages = [...listing.errorsByPage]
    .filter(([, count]) => count > 1)
    .sort(([a, many], [b, more]) => more - many || (a < b ? -1 : 1))
    .slice(0, PAGES_SHOWN);
  const row = ([url, count]: [string, number]): Markup =>
    html`<li>${searchButton(listing.short(url), "error", `on:${listing.short(url)}`)}<span class="faint">${formatCount(count)} errors</span></li>`;
  return (
    pages.length > 0 &&
    html`<li class="error"><h3>Pages with the most errors</h3>
<p class="faint">Errors that are on more than 20 pages are left out of these counts.</p><ul class="ranked">${pages.map(row)}</ul></li>`
  );
}

/** The most urgent groups with their most referred-to URLs. What the baseline has is left out. */
export function fixFirst(listing: Listing): Markup {
  const urgent = listing.groups.filter(({ tone, fresh }) => tone !== "info" && fresh > 0);
  const pages = worstPages(listing);
  const cards = urgent.slice(0, pages ? GROUPS_SHOWN - 1 : GROUPS_SHOWN).map((group) => card(listing, group));
  const nothing = listing.groups.some(({ count, fresh }) => count > fresh) ? "Nothing new" : "Nothing";
  return html`<section id="first"><h2>Fix first</h2>${cards.length > 0 ? html`<ol class="first">${cards}${pages}</ol>` : html`<p>${nothing} was found to fix.</p>`}</section>`;
}
