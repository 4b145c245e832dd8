import { counted, formatCount } from "../units.ts";
import { toFindings } from "./controls.ts";
import type { Listing, Tally } from "./listing.ts";
import { html, type Markup } from "./markup.ts";

/** Every rule with errors has a card. Warnings fill up to this many. */
const CARDS = 3;
const PAGES_SHOWN = 5;
const TAIL = 20;
const SEARCHED = 300;

/** Paths differ most at their ends, so the style cuts a long one between these two parts. */
function pathButton(path: string, target: string): Markup {
  const characters = [...path.slice(0, SEARCHED)];
  const [head, tail] = [characters.slice(0, -TAIL).join(""), characters.slice(-TAIL).join("")];
  return html`<button class="plain path" title="${head}${tail}" data-go="${target}"><span>${head}</span><span><bdi dir="ltr">${tail}</bdi></span></button>`;
}

function card({ strings }: Listing, { name, tone, fresh, why, how, worst }: Tally): Markup {
  const example = ({ url, count }: Tally["worst"][number]): Markup =>
    html`<li>${pathButton(strings.short(url), toFindings(name, strings.short(url).slice(0, SEARCHED)))}${count > 0 && html`<span class="faint">on ${counted(count, "page")}</span>`}</li>`;
  const rest =
    fresh > worst.length &&
    html`<li><button class="plain" data-go="${toFindings(name)}">and ${formatCount(fresh - worst.length)} more</button></li>`;
  return html`<li class="${tone}"><h3><button class="plain" data-go="${toFindings(name)}">${name}</button> <b>${formatCount(fresh)}</b></h3>
<p>${why} <span class="faint">${how}</span></p><ul class="ranked">${worst.map(example)}${rest}</ul></li>`;
}

/** One edit to such a page mends many errors. */
function worstPages({ errorsByPage, strings }: Listing): Markup | false {
  const pages = [...errorsByPage]
    .filter(([, count]) => count > 1)
    .sort(([a, many], [b, more]) => more - many || (a < b ? -1 : 1))
    .slice(0, PAGES_SHOWN);
  const row = ([url, count]: [string, number]): Markup =>
    html`<li>${pathButton(strings.short(url), toFindings("error", `on:${strings.short(url)}`))}<span class="faint">${counted(count, "error")}</span></li>`;
  return (
    pages.length > 0 &&
    html`<li class="error"><h3>Pages with the most errors</h3><ul class="ranked">${pages.map(row)}</ul></li>`
  );
}

/** The most urgent groups with their most referred-to URLs, but not what the baseline has. `isWhole` allows an all-clear. */
export function fixFirst(listing: Listing, isWhole: boolean): Markup {
  const fresh = (tone: Tally["tone"]): Tally[] =>
    listing.groups.filter((group) => group.tone === tone && group.fresh > 0);
  const [errors, pages] = [fresh("error"), worstPages(listing)];
  const warnings = fresh("warning").slice(0, Math.max(0, CARDS - errors.length - (pages ? 1 : 0)));
  const cards = (groups: Tally[]): Markup[] => groups.map((group) => card(listing, group));
  const nothing = listing.groups.some(({ count, fresh }) => count > fresh) ? "Nothing new" : "Nothing";
  const body =
    errors.length + warnings.length > 0
      ? html`<ol class="first">${cards(errors)}${pages}${cards(warnings)}</ol>`
      : html`<p>${nothing} was found to fix${!isWhole && " in the pages that were read"}.</p>`;
  return html`<section id="first"><h2>Fix first</h2>${body}</section>`;
}
