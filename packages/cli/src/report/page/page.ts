import { createHash } from "node:crypto";
import type { Result } from "@crawl/core";
import { formatBytes, formatCount, formatSeconds } from "../../units.ts";
import type { Activity } from "../activity.ts";
import { charts } from "./charts.ts";
import type { Listing } from "./listing.ts";
import { html, Markup } from "./markup.ts";
import { SCRIPT } from "./script.ts";
import { STYLE } from "./style.ts";

const FIRST_SHOWN = 3;

export interface Report {
  title: string;
  result: Result;
  /** The counts that come before the crawl's own. */
  totals: [label: string, count: number, tone?: string][];
  /** What was not checked. */
  notes: readonly string[];
  listing: Listing;
  picture: Markup;
  activity: Activity;
  hasBaseline?: boolean;
}

function totals({ totals: own, result: { stats } }: Report): Markup {
  const all: (readonly [label: string, value: number | string, tone?: string])[] = [
    ...own,
    ["pages", stats.pages],
    ...(stats.satisfied > 0 ? [["unchanged", stats.satisfied] as const] : []),
    ...(stats.queued > 0 ? [["still queued", stats.queued] as const] : []),
    ["requests", stats.requests],
    ["downloaded", formatBytes(stats.bytes)],
    ["elapsed", formatSeconds(stats.elapsedSeconds)],
  ];
  return html`<div class="totals">${all.map(([label, value, tone]) => html`<div class="${tone}"><b>${typeof value === "number" ? formatCount(value) : value}</b> ${label}</div>`)}</div>`;
}

function fixFirst({ groups }: Listing): Markup {
  const urgent = groups.filter(({ tone, count }) => tone !== "info" && count > 0).slice(0, FIRST_SHOWN);
  const card = (group: (typeof groups)[number]): Markup =>
    html`<li class="${group.tone}"><button class="plain" data-group="${groups.indexOf(group)}">${group.name}: ${formatCount(group.count)}</button><p>${group.why}</p><p class="faint">${group.how}</p></li>`;
  return html`<section id="first"><h2>Fix first</h2>${urgent.length > 0 ? html`<ol class="first">${urgent.map(card)}</ol>` : html`<p>Nothing was found to fix.</p>`}</section>`;
}

function findings({ listing, hasBaseline }: Report): Markup {
  const { groups } = listing;
  const cut = groups.filter(({ count, kept }) => kept < count);
  return html`<section id="findings"><h2>Findings</h2>
<div class="chips">${groups.map(({ name, tone, count, why, how }, index) => html`<button class="${tone}" data-group="${index}" title="${why} ${how}">${name} <b>${formatCount(count)}</b></button>`)}</div>
${cut.map(({ name, count, kept }) => html`<p class="faint">${name}: ${formatCount(count - kept)} more are not shown.</p>`)}
<div class="controls">
<label>Search <input id="search" type="search" placeholder="URL, cause or link text. Press /" autocomplete="off"></label>
<label>Show <select id="filter"><option value="">Everything<option value="error">Errors<option value="warning">Warnings${groups.map(({ name }, index) => html`<option value="${index}">${name}`)}</select></label>
<label>Sort <select id="sort"><option value="urgent">Most urgent<option value="count">Most referred to<option value="url">By URL</select></label>
</div>
${hasBaseline && html`<p><label><input id="new" type="checkbox"> Only those that the baseline does not have</label></p>`}
<p id="about" hidden></p><p id="status" class="faint" role="status" tabindex="-1"></p>
<noscript><p>The list needs JavaScript.</p></noscript><ol id="rows"></ol>
<div id="pager" hidden><button data-step="-1">Previous</button><button data-step="1">Next</button></div></section>`;
}

function patterns({ patterns: largest }: Activity): Markup | false {
  const row = ({ pattern, pages, skipped, example }: (typeof largest)[number]): Markup =>
    html`<tr><td>${pattern}<div class="faint">${example}</div></td><td>${formatCount(pages)}</td><td>${formatCount(skipped)}</td></tr>`;
  return (
    largest.length > 0 &&
    html`<section id="patterns"><h2>The largest URL patterns</h2>
<p class="faint">One that is far larger than expected may be a trap. --deny or --max-per-pattern cuts it.</p>
<table><tr><th>Pattern</th><th>Pages</th><th>Skipped</th></tr>${largest.map(row)}</table></section>`
  );
}

/** One self-contained page. Its policy lets nothing be loaded, and no script run but its own. */
export function renderPage(report: Report): string {
  const { title, result, notes, listing, activity } = report;
  const when = `${new Date().toISOString().slice(0, 16).replace("T", " ")} UTC`;
  const scriptHash = new Markup(createHash("sha256").update(SCRIPT).digest("base64"));
  return html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
<meta name="referrer" content="no-referrer"><meta http-equiv="x-dns-prefetch-control" content="off">
<title>${title}</title><style>${STYLE}</style>
<header><h1>${title}</h1><p class="faint">${result.reason === "completed" ? "Completed" : `Ended (${result.reason})`} on ${when}</p>
<nav><a href="#first">Fix first</a><a href="#picture">The site</a><a href="#findings">Findings</a><a href="#crawl">The crawl</a></nav></header>
<main>${totals(report)}
${notes.length > 0 && html`<aside>${notes.map((note) => html`<p>${note}</p>`)}</aside>`}
${fixFirst(listing)}
${report.picture}
${findings(report)}
<section id="crawl"><h2>The crawl</h2>${charts(result.stats.statuses, activity.timings)}</section>
${patterns(activity)}</main>
<script id="data" type="application/json">${new Markup(listing.toJson())}</script>
<script>${new Markup(SCRIPT)}</script>
</html>
`.source;
}
