import type { Extension } from "@crawl/core";
import { isLink, Judge } from "./judge.ts";
import { paramStripper } from "./params.ts";
import { PatternWatch } from "./patterns.ts";

/** What `guards` takes. */
export interface GuardOptions {
  /** More parameters that do not make a new page, in any letter case. `*` is any text. Default: none. */
  ignoreParams?: string | readonly string[];
  /** How many linked URLs are fetched of those that differ only in numbers or query values. Default: all. */
  maxPerPattern?: number;
}

const LARGEST = 20;
/** The storage key that marks a crawl which began with guards. */
const BEGUN = "begun";

const refuse = (message: string): never => {
  throw Object.assign(new TypeError(message), { code: "CRAWL_BAD_OPTION" });
};

/**
 * Keeps links from repeating pages, running on for ever, signing the crawler out or changing the site. Tracking
 * parameters and session ids make no new page, and other links are skipped as `trap`, `logout`, `action` or `pattern`.
 * It judges only links that rules found, never start URLs or sitemap entries.
 *
 * ```ts
 * engine.use(linkRules({ rules })).use(guards({ ignoreParams: ["sort", "filter_*"], maxPerPattern: 500 }));
 * ```
 */
export function guards({ ignoreParams = [], maxPerPattern, ...others }: GuardOptions = {}): Extension {
  const names = [ignoreParams].flat();
  for (const name of Object.keys(others)) refuse(`Guards take ignoreParams and maxPerPattern, not "${name}".`);
  if (!names.every((name) => typeof name === "string" && /^[^=&]+$/.test(name.trim())))
    refuse('ignoreParams takes the names of parameters, such as "sort" or "filter_*".');
  if (maxPerPattern !== undefined && !(maxPerPattern >= 1))
    refuse(`maxPerPattern must be 1 or more, not ${maxPerPattern}.`);
  return {
    name: "guards",
    newLinksOnly: true,
    stage: "guard",
    pagesOnly: true,
    skipReasons: { pattern: { limit: "max-per-pattern" }, logout: { acts: true }, action: { acts: true } },
    async setup(context) {
      const { storage, resumed, shared, logger } = context;
      if (shared && maxPerPattern !== undefined)
        refuse("--max-per-pattern (maxPerPattern) cannot be shared between workers, who count apart. Use --deny.");
      if (!resumed) storage.set(BEGUN, true);
      // Such a crawl has de-duplicated by whole URLs. With parameters ignored from now on, it would fetch its pages
      // again.
      const beganWithout = resumed && !(await storage.get(BEGUN));
      if (beganWithout)
        logger.info("This crawl began without guards, so to its end a tracking parameter makes a new page.");
      const patterns = new PatternWatch(context, maxPerPattern);
      await patterns.load();
      const judge = new Judge(context, paramStripper(names, !beganWithout), patterns);
      await judge.load();
      return {
        admit: (request, page) => (isLink(request) ? judge.admit(request, page) : undefined),
        fetch: (request, next) =>
          request.meta.canonicalFailed || request.outdated ? next(request) : judge.fetch(request, next),
        on: {
          page: ({ page }) => patterns.end(page.request),
          fail: ({ request }) => patterns.end(request),
          skip: ({ request }) => request && patterns.end(request),
        },
        afterCrawl() {
          const largest = patterns.counts.largest(LARGEST).filter(({ pages, skipped }) => pages + skipped > 1);
          context.emit("patterns", { largest });
        },
      };
    },
  };
}
