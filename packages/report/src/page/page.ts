import { createHash } from "node:crypto";
import type { Result } from "@crawl/core";
import type { Activity } from "../activity.ts";
import type { Change } from "../night.ts";
import { readable } from "../text.ts";
import { formatBytes, formatCount, formatSeconds } from "../units.ts";
import type { Verdict } from "../verdict.ts";
import { changeList } from "./changes.ts";
import { charts } from "./charts.ts";
import { go } from "./controls.ts";
import { findings } from "./findings.ts";
import { fixFirst } from "./fix-first.ts";
import type { Listing } from "./listing.ts";
import { html, Markup } from "./markup.ts";
import { SCRIPT } from "./script/index.ts";
import { type SitePages, sum } from "./site-pages.ts";
import { pageList, sitePicture } from "./site-picture.ts";
import { jsonPieces, scriptJson } from "./strings.ts";
import { STYLE } from "./style.ts";

type Total = readonly [label: string, value: number | string, tone?: string];

/** What differs between the report of an audit and that of an ordinary crawl. */
export interface Content {
  /** The counts that come before the crawl's own. */
  totals: Total[];
  /** What was not checked. */
  notes: readonly string[];
  listing: Listing;
  site: SitePages;
  /** What a page's depth counts. */
  depthMeans: string;
  /** How many of the site's URLs have each status. */
  statuses: Record<string, number>;
  hasBaseline?: boolean;
}

interface Report extends Content {
  title: string;
  result: Result;
  verdict: Verdict | undefined;
  changes: readonly Change[];
  activity: Activity;
}

function totals({ totals: own, site, result: { stats } }: Report): Markup {
  const all: Total[] = [
    ...own,
    ["pages", sum(site.counts)],
    ...(stats.satisfied > 0 ? [["unchanged", stats.satisfied] as const] : []),
    ...(stats.queued > 0 ? [["still queued", stats.queued] as const] : []),
    ["requests", stats.requests],
    ["read", formatBytes(stats.bytes)],
    ["elapsed", formatSeconds(stats.elapsedSeconds)],
  ];
  return html`<div class="totals">${all.map(([label, value, tone]) => html`<div class="${tone}"><b>${typeof value === "number" ? formatCount(value) : value}</b> ${value === 1 ? label.replace(/s$/, "") : label}</div>`)}</div>`;
}

function patterns({ patterns: largest }: Activity): Markup | false {
  const row = ({ pattern, pages, skipped, example }: (typeof largest)[number]): Markup =>
    html`<tr><td>${readable(pattern)}<div class="faint">${readable(example)}</div></td><td>${formatCount(pages)}</td><td>${formatCount(skipped)}</td></tr>`;
  return (
    largest.length > 0 &&
    html`<section id="patterns"><h2>The largest URL patterns</h2>
<p class="faint">Linked URLs, broken ones included. A pattern that is far larger than expected may be a trap. --deny or --max-per-pattern cuts it.</p>
<table><tr><th scope="col">Pattern</th><th scope="col">Tried</th><th scope="col">Skipped</th></tr>${largest.map(row)}</table></section>`
  );
}

/** The page's parts, each with its id and its name in the menu. One that would have nothing to say is left out. */
function partsOf(report: Report, sections: ReturnType<SitePages["sections"]>["sections"]): [string, string, Markup][] {
  const { result, listing, site, changes, activity } = report;
  const { stats, failure } = result;
  const [hasPages, hasRows] = [site.listed.length > 0, listing.groups.some(({ count }) => count > 0)];
  const hasFaults = listing.groups.some(({ count, tone }) => count > 0 && tone !== "info");
  const parts: [id: string, name: string, Markup | false | undefined][] = [
    ["changes", "Changes", changes.length > 0 && stats.changes && changeList(changes, stats.changes, Boolean(failure))],
    ["first", "Fix first", (hasFaults || (hasPages && !failure)) && fixFirst(listing, result.reason === "completed")],
    ["picture", "The site", hasPages && sitePicture(site, sections, report.depthMeans)],
    ["findings", "Findings", hasRows && findings(listing, report.hasBaseline)],
    ["pages", "Pages", hasPages && pageList(site, sections, listing.strings)],
    [
      "crawl",
      "The crawl",
      html`<section id="crawl"><h2>The crawl</h2>${charts(report.statuses, activity.timings, stats.fill)}</section>`,
    ],
  ];
  return parts.filter((part): part is [string, string, Markup] => Boolean(part[2]));
}

/** One self-contained page, in pieces. Its policy lets nothing be loaded, and no script run but its own. */
export function* renderPage(report: Report): Generator<string> {
  const { title, verdict, notes, listing, site, changes, activity } = report;
  const { strings } = listing;
  const { sections, sectionOf } = site.sections();
  const parts = partsOf(report, sections);
  const when = `${new Date().toISOString().slice(0, 16).replace("T", " ")} UTC`;
  const scriptHash = new Markup(createHash("sha256").update(SCRIPT).digest("base64"));
  yield html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
<meta name="referrer" content="no-referrer"><meta http-equiv="x-dns-prefetch-control" content="off">
<title>${title}</title><style>${STYLE}</style>
<header><h1>${title}</h1><p class="faint">${when}</p>
<nav>${parts.map(([id, name]) => html`<a href="#${id}" data-go="${go({ at: id })}">${name}</a>`)}</nav></header>
<main>${verdict && html`<div id="verdict" class="${verdict.tone}"><b>${verdict.headline}</b>${verdict.lines.map((line) => html`<p>${line}</p>`)}</div>`}
${totals(report)}
${notes.length > 0 && html`<aside>${notes.map((note) => html`<p>${note}</p>`)}</aside>`}
${parts.map(([, , markup]) => markup)}
${patterns(activity)}</main>
<script id="data" type="application/json">`.source;
  yield `{"origin":${scriptJson(strings.origin)},"changes":${scriptJson(changes)},"pages":`;
  const pages = site.listed.sort((a, b) => (a.url < b.url ? -1 : 1));
  yield* jsonPieces(pages, ({ url, depth, title }) => [
    strings.url(url),
    sectionOf(url),
    depth ?? -1,
    strings.text(title),
  ]);
  yield ",";
  yield* listing.json();
  // The strings come last, since the lists above add to them.
  yield `,"files":${scriptJson(strings.files)},"strings":`;
  yield* strings.json();
  yield html`}</script>
<script>${new Markup(SCRIPT)}</script>
</html>
`.source;
}
