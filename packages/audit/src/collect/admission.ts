import type { Context, Match, Request, Skip } from "@crawl/core";
import type { AuditOptions } from "../options.ts";
import { checkRequest, FAILED } from "./checks.ts";
import type { Collected } from "./collector.ts";

/** What is read of the sitemap plugin's entry, whose package need not be installed. */
interface Entry {
  loc?: string;
  alternates?: { href: string; hreflang?: string }[];
}

/** Decides which requests are crawled, only checked or left out, and notes the start pages and the listed ones. */
export function admission(
  { route, keyOf }: Context,
  { external = true, allow, deny }: AuditOptions,
  { records, urls, site, memory, old }: Collected,
): (request: Request) => Request | Skip | undefined {
  const matcher = (match: Match | undefined, otherwise: boolean): ((url: string) => boolean) =>
    match === undefined || [match].flat().length === 0 ? () => otherwise : route({ match }).matches;
  const [isAllowed, isDenied] = [matcher(allow, true), matcher(deny, false)];

  function noteListed(url: string, sitemap: string, { loc = url, alternates = [] }: Entry): void {
    records.set("listed", urls.idOf(url), urls.idOf(sitemap));
    const translations = alternates.flatMap(({ href, hreflang }) => (hreflang ? urls.idOf(href) : []));
    if (translations.length > 0) records.set("translations", urls.idOf(loc), translations);
  }

  return (request) => {
    const { id, url, depth, from, meta, seed, auxiliary, redirects } = request;
    if (old?.has(url) && !seed && from !== undefined && !site.owns(url)) return { skip: "offsite" };
    if (auxiliary) {
      if (meta.auditCheck && isDenied(url)) return { skip: "filtered" };
      if (seed || from === undefined || site.owns(url)) return undefined;
      if (!external) return { skip: "offsite" };
      return meta.auditCheck && !redirects && memory?.recall(url) ? { skip: "remembered" } : undefined;
    }
    if (seed || (request.widensScope && !redirects)) site.join(url);
    if (!site.owns(url)) return { skip: "offsite" };
    if (!seed && (isDenied(url) || !isAllowed(url) || meta.auditOf === "form")) {
      if (isDenied(url) || redirects || !meta.link) return { skip: "filtered" };
      return { id, depth, from, meta: {}, auxiliary: true, ...checkRequest(url, "link") };
    }
    if (redirects)
      return request.fragment === undefined ? undefined : { ...request, meta: { ...meta, auditFragment: true } };
    if (seed) records.set("start", urls.idOf(url), true);
    if ("sitemap" in meta && from) noteListed(url, from, Object(meta.sitemap));
    if (meta.auditOf && request.sameAs) records.set("same", urls.idOf(url), urls.idOf(keyOf(request)));
    // Only a start page's failure is logged. Any other is a finding.
    return seed || request.errorHandler ? undefined : { markupOnly: true, ...request, errorHandler: FAILED };
  };
}
