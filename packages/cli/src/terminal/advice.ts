import type { Result } from "@crawl/core";

const BY_FAILURE: [RegExp, string][] = [
  [
    /^HTTP 40[13]$/,
    "The site refused the requests. If it is yours to crawl, log in with --login, --cookies or --header, or set --user-agent.",
  ],
  [/^HTTP (429|503)$/, "The site asked for less. Try --per-host 1 --delay 2s, or try later."],
  [/^HTTP 4/, "The site has no such page. Check the address."],
  [
    /^ROBOTS/,
    "Nothing is fetched while robots.txt cannot be read. Check the address and whether it is http or https, or try later.",
  ],
  [/^CRAWL_HANDLER$/, "The handler threw an error on the pages. The warnings above have the message."],
  [/./, "The requests failed. The warnings above have the cause; check the address, or try later."],
];

const BY_SKIP: Record<string, string> = {
  robots:
    "robots.txt disallows the pages. crawl robots URL shows the line; on a site of your own, --no-robots ignores it.",
  offsite: "The pages are on another host. --skipped FILE lists them, and --domain NAME brings a host into scope.",
  filtered:
    "The filters left out every page. Check --allow, --deny, --since and --sitemap-follow against --skipped FILE.",
  "not-archived": "The archives lack the pages. With no address, --replay lists every page that they have.",
  "not-cached": "The cache lacks the pages. Fill it with a run that is not --offline.",
  "no-rule": "No rule matched the URLs. --skipped FILE lists them.",
};

/** Why a crawl gave no items, and what to try. */
export function whyNoItems(
  { stats, atLimit }: Result,
  { incremental, keep }: { incremental?: boolean; keep?: unknown },
): string {
  if (stats.pages + stats.satisfied > 0) {
    if (incremental && atLimit) return "No changes so far. The limit ended the run before it had seen every page.";
    if (incremental) return "Nothing has changed since the last run.";
    return `No items. Pages were fetched, but ${keep ? "none matched --keep" : "no handler returned any"}. --verbose lists them.`;
  }
  const [failure] = Object.entries(stats.failures).sort(([, a], [, b]) => b - a)[0] ?? [];
  const skip = Object.keys(BY_SKIP).find((reason) => reason in stats.skipped);
  if (!failure && stats.gaps > 0) return "No items. A sitemap could not be read; the warnings above have the cause.";
  const cause = failure ? BY_FAILURE.find(([pattern]) => pattern.test(failure))?.[1] : skip && BY_SKIP[skip];
  if (cause) return `No items. ${cause}`;
  if (stats.queued > 0) return "No items. The run ended before its first page.";
  return "No items. No sitemap listed a page. Try --from links, or give a sitemap's address.";
}
