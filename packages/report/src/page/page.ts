import { createHash } from "node:crypto";
import type { Result } from "@crawl/core";
import type { Activity } from "../activity.ts";
import { formatBytes, formatCount, formatSeconds } from "../units.ts";
import { charts } from "./charts.ts";
import { findings } from "./findings.ts";
import { fixFirst } from "./fix-first.ts";
import type { Listing } from "./listing.ts";
import { html, Markup } from "./markup.ts";
import { SCRIPT } from "./script.ts";
import { STYLE } from "./style.ts";

/** What differs between the report of an audit and that of an ordinary crawl. */
export interface Content {
  /** The counts that come before the crawl's own. */
  totals: [label: string, count: number, tone?: string][];
  /** What was not checked. */
  notes: readonly string[];
  listing: Listing;
  picture: Markup;
  hasBaseline?: boolean;
}

interface Report extends Content {
  title: string;
  result: Result;
  activity: Activity;
}

function totals({ totals: own, result: { stats } }: Report): Markup {
  const all: (readonly [label: string, value: number | string, tone?: string])[] = [
    ...own,
    ["pages", stats.pages],
    ...(stats.satisfied > 0 ? [["unchanged", stats.satisfied] as const] : []),
    ...(stats.queued > 0 ? [["still queued", stats.queued] as const] : []),
    ["requests", stats.requests],
    ["read", formatBytes(stats.bytes)],
    ["elapsed", formatSeconds(stats.elapsedSeconds)],
  ];
  return html`<div class="totals">${all.map(([label, value, tone]) => html`<div class="${tone}"><b>${typeof value === "number" ? formatCount(value) : value}</b> ${label}</div>`)}</div>`;
}

function patterns({ patterns: largest }: Activity): Markup | false {
  const row = ({ pattern, pages, skipped, example }: (typeof largest)[number]): Markup =>
    html`<tr><td>${pattern}<div class="faint">${example}</div></td><td>${formatCount(pages)}</td><td>${formatCount(skipped)}</td></tr>`;
  return (
    largest.length > 0 &&
    html`<section id="patterns"><h2>The largest URL patterns</h2>
<p class="faint">One that is far larger than expected may be a trap. --deny or --max-per-pattern cuts it.</p>
<table><tr><th scope="col">Pattern</th><th scope="col">Pages</th><th scope="col">Skipped</th></tr>${largest.map(row)}</table></section>`
  );
}

/** One self-contained page, in pieces. Its policy lets nothing be loaded, and no script run but its own. */
export function* renderPage(report: Report): Generator<string> {
  const { title, result, notes, listing, activity } = report;
  const when = `${new Date().toISOString().slice(0, 16).replace("T", " ")} UTC`;
  const scriptHash = new Markup(createHash("sha256").update(SCRIPT).digest("base64"));
  yield html`<!doctype html>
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
${findings(listing, report.hasBaseline)}
<section id="crawl"><h2>The crawl</h2>${charts(result.stats.statuses, activity.timings)}</section>
${patterns(activity)}</main>
<script id="data" type="application/json">`.source;
  yield* listing.json();
  yield html`</script>
<script>${new Markup(SCRIPT)}</script>
</html>
`.source;
}
