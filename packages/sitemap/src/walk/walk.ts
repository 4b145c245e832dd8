import { setTimeout as sleep } from "node:timers/promises";
import type { SitemapEntry } from "../entry.ts";
import { emitWarning } from "../faults.ts";
import { checkLimits, listOf } from "../options.ts";
import { MAX_BYTES, SitemapDocument } from "../read/document.ts";
import {
  afterAbsence,
  afterFailure,
  afterReading,
  childStep,
  firstStep,
  isAbsent,
  isRobots,
  MAX_INDEX_DEPTH,
  type Outcome,
  type Step,
  tooDeep,
} from "./discovery.ts";
import { Download, describe, retryDelay, StatusError } from "./download.ts";
import { headersFor, matcher, type WalkOptions } from "./walk-options.ts";

/**
 * Streams a site's pages, starting from its address, its robots.txt, an index or one sitemap, or from several of
 * these. A document that fails gives a warning and stops nothing else. A page listed twice is yielded twice.
 *
 * ```ts
 * for await (const entry of walkSitemaps("https://example.com")) console.log(entry.loc, entry.lastmod);
 * ```
 */
export async function* walkSitemaps(
  start: string | URL | readonly (string | URL)[],
  options: WalkOptions = {},
): AsyncGenerator<SitemapEntry> {
  for await (const entries of walkSitemapBatches(start, options)) {
    for (const entry of entries) {
      options.signal?.throwIfAborted();
      yield entry;
    }
  }
}

/**
 * Like `walkSitemaps`, but yields together the pages that arrived together, which saves an `await` for each.
 *
 * ```ts
 * for await (const entries of walkSitemapBatches("https://example.com")) await table.insert(entries);
 * ```
 */
export async function* walkSitemapBatches(
  start: string | URL | readonly (string | URL)[],
  options: WalkOptions = {},
): AsyncGenerator<SitemapEntry[]> {
  const {
    signal,
    onWarning = emitWarning,
    onSitemap,
    maxIndexDepth = MAX_INDEX_DEPTH,
    maxBytes,
    timeoutMs,
    retries,
  } = options;
  checkLimits({ maxIndexDepth, maxBytes, timeoutMs, retries });
  const follows = matcher(options.follow);
  const queue = listOf(start).map(firstStep);
  const seen = new Set<string>();
  const headers = headersFor(options.headers, listOf(start));
  for (const step of queue) {
    if (seen.has(step.url)) continue;
    seen.add(step.url);
    const visit: Visit = { step, headers: headers(step.url), outcome: { warnings: [] } };
    const counts = { pages: 0, sitemaps: 0 };
    let cutOff = false;
    for await (const { entries, document } of read(visit, seen, options)) {
      signal?.throwIfAborted();
      const pages: SitemapEntry[] = [];
      for (const entry of entries) {
        if (entry.kind === "page") {
          pages.push(entry);
          continue;
        }
        counts.sitemaps++;
        if (seen.has(entry.loc) || (document.format !== "robots" && !follows(entry.loc))) continue;
        const child = childStep(step, document, entry.loc);
        if (child.depth > maxIndexDepth) cutOff = true;
        else queue.push(child);
      }
      counts.pages += pages.length;
      if (pages.length > 0) yield pages;
    }
    const { warnings, next, notFound } = visit.outcome;
    if (visit.isSitemap) onSitemap?.({ url: step.url, ...counts });
    for (const warning of warnings) onWarning(warning);
    if (cutOff) onWarning(tooDeep(step.url, maxIndexDepth));
    if (notFound) onWarning(notFound);
    if (next) queue.push(next);
  }
}

interface Visit {
  step: Step;
  headers: Record<string, string>;
  outcome: Outcome;
  isSitemap?: boolean;
}

/** Fetches and reads one step, with retries, and leaves its outcome in `visit`. */
async function* read(
  visit: Visit,
  seen: Set<string>,
  { fetch = globalThis.fetch, signal, timeoutMs = 30_000, retries = 2, maxBytes = MAX_BYTES }: WalkOptions,
): AsyncGenerator<{ entries: SitemapEntry[]; document: SitemapDocument }> {
  const { step } = visit;
  let given = 0;
  for (let attempt = 0; ; attempt++) {
    const download = new Download(timeoutMs, signal);
    let delayMs: number | undefined;
    try {
      const url = await download.open(fetch, step.url, visit.headers);
      if (url !== step.url && step.role === "listed" && seen.has(url)) return;
      const document = new SitemapDocument(url, isRobots(step));
      let count = 0;
      for await (const entries of document.read(download.body(), maxBytes)) {
        // A retry starts from the top, and passes over what was given before.
        const fresh = entries.slice(Math.max(0, given - count));
        count += entries.length;
        given += fresh.length;
        visit.isSitemap = document.format === "sitemap";
        yield { entries: fresh, document };
      }
      visit.isSitemap = document.format === "sitemap";
      if (visit.isSitemap) seen.add(url);
      visit.outcome = afterReading(step, document, count);
      return;
    } catch (error) {
      signal?.throwIfAborted();
      delayMs = attempt < retries ? retryDelay(error, attempt) : undefined;
      const answered = error instanceof StatusError;
      const absent = answered && isAbsent(step, error.status);
      visit.outcome = absent ? afterAbsence(step) : afterFailure(step, describe(error), answered);
    } finally {
      download.close();
    }
    if (delayMs === undefined) return;
    await sleep(delayMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}
