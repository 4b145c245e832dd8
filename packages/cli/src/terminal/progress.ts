import { type Extension, printable, type Stats } from "@crawl/core";
import { formatCount, formatSeconds } from "../units.ts";
import type { Terminal } from "./terminal.ts";

const LIVE_MS = 200;
const PLAIN_MS = 5000;
/** The rate is that of about the last ten seconds. */
const WINDOW_MS = 10_000;

const doneOf = ({ pages, failed, satisfied }: Stats): number => pages + failed + satisfied;

/** The progress line: the counts and the rate, after a bar if `columns` has room for one. */
export function progressLine(stats: Stats, rate: number, columns?: number, waits: readonly string[] = []): string {
  const { queued, failed } = stats;
  const facts = [
    `${formatCount(doneOf(stats))} done`,
    `${formatCount(queued)} queued`,
    `${rate < 10 ? rate.toFixed(1) : Math.round(rate)} pages/s`,
    `${formatCount(failed)} failed`,
    ...(rate > 0 ? [`${formatSeconds(queued / rate)} left`] : []),
  ].join(", ");
  if (waits.length > 0) {
    const others = waits.length > 1 ? ` (and ${waits.length - 1} more)` : "";
    const line = `${formatCount(doneOf(stats))} done, ${formatCount(queued)} queued, waiting for ${waits[0]}${others}`;
    return printable(line).slice(0, columns && columns - 1);
  }
  if (columns === undefined) return facts;
  const width = Math.min(30, columns - 66);
  const filled = Math.round((width * doneOf(stats)) / (doneOf(stats) + queued || 1));
  // A line that wrapped could not be redrawn.
  return (width < 5 ? facts : `${"█".repeat(filled)}${"░".repeat(width - filled)} ${facts}`).slice(0, columns - 1);
}

/** Shows how the crawl is going and, with `verbose`, what became of each URL. */
export function progress(terminal: Terminal, verbose: boolean): Extension {
  return {
    name: "progress",
    newLinksOnly: true,
    setup({ stats, resumed }) {
      const samples = [{ at: performance.now(), done: doneOf(stats) }];
      const waits = new Map<string, string>();
      function show(): void {
        const now = { at: performance.now(), done: doneOf(stats) };
        const [oldest = now] = samples;
        if (now.at - oldest.at > WINDOW_MS) samples.shift();
        samples.push(now);
        const rate = (1000 * (now.done - oldest.done)) / (now.at - oldest.at);
        if (terminal.isLive)
          terminal.status(progressLine(stats, rate, process.stderr.columns || 80, [...waits.values()]));
        else terminal.info(progressLine(stats, rate, undefined, [...waits.values()]));
      }
      const timer = setInterval(show, terminal.isLive ? LIVE_MS : PLAIN_MS).unref();
      return {
        on: {
          start: () =>
            resumed &&
            terminal.info(`Resuming: ${formatCount(doneOf(stats))} done, ${formatCount(stats.queued)} queued`),
          wait: ({ host, reason }) =>
            reason === undefined
              ? waits.delete(host)
              : waits.set(host, reason.includes(host) ? reason : `${host}: ${reason}`),
          ...(verbose && {
            response: ({ response }) =>
              terminal.debug(`${response.status} ${response.url} (${Math.round(response.latencyMs ?? 0)} ms)`),
            skip: ({ url, reason }) => reason === "duplicate" || terminal.debug(`skipped (${reason}) ${url}`),
          }),
        },
        dispose() {
          clearInterval(timer);
          terminal.status("");
        },
      };
    },
  };
}
