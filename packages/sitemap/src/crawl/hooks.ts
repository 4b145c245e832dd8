import type { Context, Events, Failure, Fetched, Follow, Page, RequestInit } from "@crawl/core";
import { SitemapDocument } from "../read/document.ts";
import {
  afterAbsence,
  afterFailure,
  afterReading,
  childStep,
  isAbsent,
  isRobots,
  type Outcome,
  tooDeep,
} from "../walk/discovery.ts";
import { PageRouter, type Routing } from "./page-router.ts";
import { startWalk, type Walk } from "./requests.ts";

/** The plugin's options, compiled for one run. */
export interface Run extends Routing {
  context: Context;
  toRequest: (walk: Walk) => RequestInit;
  follows: (url: string) => boolean;
  maxBytes: number;
  maxIndexDepth: number;
}

/** Reports an outcome, and gives the request that follows from it, if any. */
function conclude(
  { context, toRequest }: Run,
  walk: Walk,
  { warnings, next, notFound }: Outcome,
  listed?: { pages: number; sitemaps: number; violations: string[] },
): RequestInit[] {
  const problems = warnings.map(({ message }) => message);
  const event = { url: walk.step.url, pages: 0, sitemaps: 0, violations: [], ...listed, problems };
  if (listed || problems.length > 0) context.emit("sitemap", event);
  for (const { message, url } of warnings) context.logger.warn(message, { url });
  if (warnings.some(({ incomplete }) => incomplete)) context.emit("gap", { url: walk.step.url });
  if (notFound) context.logger[walk.optional ? "debug" : "warn"](notFound.message);
  if (!next) return [];
  return [toRequest(next.role === "robots" ? startWalk(next, walk.optional) : { ...walk, step: next })];
}

/** Handles a sitemap, a robots.txt or a guess. */
export async function read(run: Run, page: Page): Promise<void> {
  if (!page.request.meta.sitemapWalk) throw new Error(`${page.url} was not queued by the sitemap plugin`);
  const walk = { ...page.request.meta.sitemapWalk };
  const { step } = walk;
  if (isAbsent(step, page.status)) {
    page.stream?.cancel();
    page.follow(conclude(run, walk, afterAbsence(step)));
    return;
  }
  const { hostname } = new URL(page.url);
  if (step.role === "robots" && hostname !== walk.host) walk.widens = hostname;

  const document = new SitemapDocument(page.url, isRobots(step));
  const router = new PageRouter(page, run, walk.widens);
  let count = 0;
  let sitemaps = 0;
  let cutOff = false;
  // Each batch is flushed, so if the stream breaks, what was sound is queued before the engine retries.
  for await (const entries of document.read(page.stream ?? page.body, run.maxBytes)) {
    count += entries.length;
    for (const { kind, loc } of entries) {
      if (kind !== "sitemap") continue;
      sitemaps++;
      const child = childStep(step, document, loc);
      if (document.format !== "robots" && !run.follows(loc)) page.skip([loc], "filtered");
      else if (child.depth > run.maxIndexDepth) cutOff = true;
      else page.follow(run.toRequest({ ...walk, step: child }));
    }
    await router.add(entries);
  }
  await router.end();
  const outcome = afterReading(step, document, count);
  if (cutOff) outcome.warnings.push(tooDeep(step.url, run.maxIndexDepth));
  const isSitemap = document.format === "sitemap";
  if (isRobots(step) || (isSitemap && (count > 0 || outcome.warnings.length === 0)))
    run.context.emit("source", { url: step.url, read: true });
  const { violations } = document;
  if (isSitemap && sitemaps > 0 && step.depth > 0) violations.push("is an index within an index");
  // Violations are reported only for what claimed to be a sitemap. A wrong guess, or a page given as a site's address,
  // did not.
  const claimsToBeSitemap = isSitemap || (!isRobots(step) && outcome.warnings.length > 0);
  page.follow(
    conclude(run, walk, outcome, claimsToBeSitemap ? { pages: count - sitemaps, sitemaps, violations } : undefined),
  );
}

/** If a start page turns out to be a sitemap, skips it as a page and queues it as a sitemap. */
export async function requeueIfSitemap(run: Run, fetched: Fetched): Promise<Fetched> {
  if (!("status" in fetched) || fetched.status !== 200) return fetched;
  const document = new SitemapDocument(fetched.url);
  await document.read(fetched.body.subarray(0, 8192), run.maxBytes).next();
  if (document.format !== "sitemap") return fetched;
  await run.context.add([run.toRequest(startWalk({ url: fetched.url, role: "named", depth: 0 }, false))]);
  return { skip: "sitemap" };
}

/** Hears that the engine gave up on one of the plugin's requests. */
export function failed(run: Run, { request, reason, response, error, follow }: Failure & { follow: Follow }): void {
  const walk = request.meta.sitemapWalk;
  if (!walk) return;
  run.context.emit("source", { url: walk.step.url, read: false });
  const outcome = afterFailure(walk.step, reason, response !== undefined);
  // While a site's robots.txt cannot be read, a guess at its sitemap would fail in just the same way.
  const isRobotsUnreachable = (error as { code?: unknown } | undefined)?.code === "ROBOTS_UNREACHABLE";
  const isMissing = !isRobots(walk.step) && outcome.warnings.length > 0 && [404, 410].includes(response?.status ?? 0);
  const listed = isMissing ? { pages: 0, sitemaps: 0, violations: [`is missing (${reason})`] } : undefined;
  follow(conclude(run, walk, isRobotsUnreachable ? { warnings: outcome.warnings } : outcome, listed));
}

/** Hears that a request was left out, and gives the requests that take its place. */
export function skipped(run: Run, { request, reason }: Events["skip"]): RequestInit[] {
  const walk = request?.auxiliary && request.meta.sitemapWalk;
  if (!walk || reason === "duplicate") return [];
  const { step } = walk;
  run.context.emit("source", { url: step.url, read: false });
  return conclude(
    run,
    walk,
    step.role === "guess" ? afterAbsence(step) : afterFailure(step, `skipped (${reason})`, true),
  );
}
