import { LATENCY_BOUNDS, type Timings } from "../timings.ts";
import { formatCount, formatSeconds } from "../units.ts";
import { html, type Markup } from "./markup.ts";

const FIELDS_SHOWN = 50;

function bars(title: string, rows: [label: string, count: number, tone?: string][], unit = ""): Markup {
  const most = Math.max(unit === "%" ? 100 : 1, ...rows.map(([, count]) => count));
  const row = ([label, count, tone]: (typeof rows)[number]): Markup =>
    html`<span>${label}</span><svg height="12" width="100%"><rect class="${tone}" height="12" width="${((100 * count) / most).toFixed(1)}%"/></svg><span>${formatCount(count)}${unit}</span>`;
  return html`<figure><figcaption>${title}</figcaption><div class="bars">${rows.map(row)}</div></figure>`;
}

function throughput({ steps, stepSeconds }: Timings): Markup {
  const most = Math.max(1, ...steps);
  const columns = steps.map(
    (count, index) => html`<rect x="${index}" y="${most - count}" width="0.85" height="${count}"/>`,
  );
  const peak = most / stepSeconds;
  return html`<figure><figcaption>Throughput <span class="faint">peak ${peak < 10 ? peak.toFixed(1) : formatCount(Math.round(peak))} responses a second</span></figcaption>
<svg role="img" aria-label="Responses over time" width="100%" height="130" viewBox="0 0 ${Math.max(steps.length, 12)} ${most}" preserveAspectRatio="none">${columns}</svg>
<div class="axis faint"><span>0 s</span><span>${formatSeconds(Math.max(steps.length, 12) * stepSeconds)}</span></div></figure>`;
}

export function charts(statuses: Record<string, number>, timings: Timings, fill: Record<string, number> = {}): Markup {
  // Rounded down, so that only a field with no gap shows 100.
  const filled = Object.entries(fill).map(([name, share]): [string, number] => [name, Math.floor(100 * share + 1e-9)]);
  const toneOf = (status: string): string => (status >= "400" ? "error" : status >= "300" ? "warning" : "good");
  const used = timings.latencies.slice(0, Math.max(4, timings.latencies.findLastIndex(Boolean) + 1));
  const labelOf = (bound = Infinity): string => (bound === Infinity ? "slower" : `under ${formatCount(bound)} ms`);
  return html`<div class="charts">${throughput(timings)}
${bars(
  "The site's URLs by status",
  Object.entries(statuses).map(([status, count]) => [status, count, toneOf(status)]),
)}
${bars(
  "Response times",
  used.map((count, index) => [labelOf(LATENCY_BOUNDS[index]), count]),
)}${filled.length > 0 && bars("Items with a value, by field", filled.slice(0, FIELDS_SHOWN), "%")}</div>`;
}
