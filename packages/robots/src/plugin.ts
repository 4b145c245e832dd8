import type { Extension, Fetched } from "@crawl/core";
import { directiveReader, type PageRobots } from "./directives.ts";
import { createGuard } from "./guard.ts";
import { ownName } from "./policy.ts";
import { checkNumber, MAX_BYTES } from "./records.ts";

export { skipNoindex } from "./skip-noindex.ts";
export type { PageRobots };

declare module "@crawl/core" {
  interface Response {
    /** What the page's robots meta tags and X-Robots-Tag headers say. Set by the robots plugin. */
    robots?: PageRobots;
  }
}

/** How the robots plugin behaves. */
export interface RobotsOptions {
  /** The crawler's name in User-agent lines, meta tags and X-Robots-Tag headers. Default: `"crawl"`. */
  productToken?: string;
  /** With `false`, no robots.txt is fetched and nothing is skipped or delayed; `page.robots` stays. Default: `true`. */
  obey?: boolean;
  /** How often an unreachable robots.txt is asked for again before its origin's URLs fail. Default: 2. */
  retries?: number;
  /** How much of a robots.txt is read. Default: 512 KiB. */
  maxBytes?: number;
  /** The longest Crawl-delay that is obeyed. A longer one is cut to this, with a warning; 0 ignores it. Default: 60,000. */
  maxDelayMs?: number;
}

/**
 * Obeys each origin's robots.txt and Crawl-delay, and `nofollow` in meta tags and X-Robots-Tag headers.
 *
 * ```ts
 * createEngine({ handlers: { parse: (page) => (page.robots?.noindex ? null : { url: page.url }) } })
 *   .use(http())
 *   .use(robots({ productToken: "mybot" }));
 * ```
 */
export function robots(options: RobotsOptions = {}): Extension {
  const { productToken = "crawl", obey = true, retries = 2, maxBytes = MAX_BYTES, maxDelayMs = 60_000 } = options;
  const name = ownName(productToken);
  checkNumber("retries", retries, 0);
  checkNumber("maxBytes", maxBytes, 1);
  checkNumber("maxDelayMs", maxDelayMs, 0);

  return {
    name: "robots",
    newLinksOnly: true,
    stage: "guard",
    setup(context) {
      const guard = obey ? createGuard({ name, retries, maxBytes, maxDelayMs }, context) : undefined;
      const readDirectives = directiveReader(name);
      function withDirectives(fetched: Fetched): Fetched {
        if ("status" in fetched) fetched.robots = readDirectives(fetched);
        return fetched;
      }
      return {
        fetch: (request, next) => (guard ? guard.fetch(request, next) : next(request)).then(withDirectives),
        ...(guard && {
          pace: guard.pace,
          admit: (request, page) => (page?.robots?.nofollow && request.meta.link ? { skip: "nofollow" } : undefined),
        }),
      };
    },
  };
}
