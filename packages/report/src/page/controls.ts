// The parts that the page's lists share. The page's script keeps each control's value in the address, under its id.
import { html, type Markup } from "./markup.ts";

/** For a button's `data-go`: the values that it gives to controls, and the section `at` which it leaves the reader. */
export const go = (values: Record<string, string>): string => String(new URLSearchParams(values));

export const toFindings = (filter: string, search = ""): string => go({ filter, search, from: "", at: "findings" });

export const toPages = (section: string, depth: string): string =>
  go({ "page-section": section, "page-depth": depth, "page-search": "", "page-from": "", at: "pages" });

export const searchBox = (prefix: string, label: string, placeholder: string): Markup =>
  html`<label>${label} <input id="${prefix}search" type="search" placeholder="${placeholder}" autocomplete="off"></label>`;

export const choice = (id: string, label: string, options: (readonly [value: string, label: string])[]): Markup =>
  html`<label>${label} <select id="${id}" autocomplete="off">${options.map(([value, text]) => html`<option value="${value}">${text}`)}</select></label>`;

/** The pager comes before the rows, so that the keyboard reaches it at once, and it stays in sight above them. */
export const pagedList = (prefix: string): Markup =>
  html`<div class="bar"><p id="${prefix}status" class="faint" role="status" tabindex="-1"></p>
<div id="${prefix}pager" class="pager" hidden><button>Previous</button><button>Next</button></div></div>
<noscript><p>The list needs JavaScript.</p></noscript><ol id="${prefix}rows" class="rows"></ol>`;
