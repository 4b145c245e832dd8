import { matcherOf } from "../bus/route.ts";
import type { Extension } from "../contract/plugin.ts";
import type { Match } from "../contract/rule.ts";
import { crawlError } from "../errors.ts";
import { mayLeaveScope } from "../roles.ts";
import { hostOf, siteOf } from "../url.ts";

export interface ScopeOptions {
  /** More domains, with their subdomains. Without any, the hosts that a named sitemap lists are in scope too. */
  allowDomains?: string | readonly string[];
  /** Only these pages are fetched, start URLs aside. Default: all. */
  allow?: Match;
  /** These pages are not fetched, start URLs aside. It beats `allow`. Default: none. */
  deny?: Match;
}

/**
 * Keeps a crawl, and each of its redirect hops, to the hosts of its start URLs and their `www.` twins. The host
 * that a start URL redirects to joins them.
 *
 * ```ts
 * engine.use(scope({ allowDomains: "example.org", deny: /\/cart/ }));
 * ```
 */
export function scope({ allowDomains = [], allow, deny }: ScopeOptions = {}): Extension {
  const domains = [allowDomains].flat().map(domainOf);
  const allowed = allow === undefined || (Array.isArray(allow) && allow.length === 0) ? undefined : matcherOf(allow);
  const denied = deny === undefined ? undefined : matcherOf(deny);
  return {
    name: "scope",
    newLinksOnly: true,
    skipReasons: { filtered: { chosen: true } },
    async setup({ storage }) {
      const sites = new Set<string>();
      for await (const [site] of storage.entries()) sites.add(site);
      const join = (site: string): void => {
        if (!sites.has(site)) storage.set(site, true);
        sites.add(site);
      };
      return {
        admit(request) {
          const { url, seed, widensScope, redirects } = request;
          const site = siteOf(hostOf(url));
          if (seed || (widensScope && !redirects && domains.length === 0)) join(site);
          if (seed || mayLeaveScope(request)) return undefined;
          if (!sites.has(site) && !isWithin(hostOf(url), domains)) return { skip: "offsite" };
          return denied?.(url) || allowed?.(url) === false ? { skip: "filtered" } : undefined;
        },
        stage: "guard",
        fetch(request, next) {
          // A queued request is in scope. In a shared crawl another worker may have added its host, so this one adds it
          // too.
          if (!mayLeaveScope(request)) sites.add(siteOf(hostOf(request.url)));
          return next(request);
        },
      };
    },
  };
}

function isWithin(host: string, domains: readonly string[]): boolean {
  const name = `.${host.replace(/\.?(?::\d+)?$/, "")}`;
  return domains.some((domain) => name.endsWith(`.${domain}`));
}

/** People write a domain as `Example.com`, `*.example.com` or `https://example.com/`. */
function domainOf(text: string): string {
  const bare = text
    .trim()
    .replace(/^\w+:\/\//, "")
    .replace(/^\*?\./, "");
  const hostname = URL.parse(`http://${bare}`)?.hostname.replace(/\.$/, "");
  if (hostname) return hostname;
  throw crawlError("CRAWL_BAD_OPTION", `"${text}" is not a domain name, such as example.com.`);
}
