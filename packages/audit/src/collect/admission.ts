import type { Context, Match, Request, Skip } from "@crawl/core";
import type { AuditOptions } from "../options.ts";
import { checkRequest, FAILED } from "./checks.ts";
import type { Collected } from "./collector.ts";

/** Decides which requests are crawled, only checked or left out, and notes the start pages and the listed ones. */
export function admission(
  { route }: Context,
  { external = true, allow, deny }: AuditOptions,
  { records, urls, site }: Collected,
): (request: Request) => Request | Skip | undefined {
  const matcher = (match: Match | undefined, otherwise: boolean): ((url: string) => boolean) =>
    match === undefined || [match].flat().length === 0 ? () => otherwise : route({ match }).matches;
  const [isAllowed, isDenied] = [matcher(allow, true), matcher(deny, false)];

  return (request) => {
    const { id, url, depth, from, meta, seed, auxiliary, redirects } = request;
    if (auxiliary) {
      if (meta.auditCheck && isDenied(url)) return { skip: "filtered" };
      return external || seed || from === undefined || site.owns(url) ? undefined : { skip: "offsite" };
    }
    if (seed || (request.widensScope && !redirects)) site.join(url);
    if (!site.owns(url)) return { skip: "offsite" };
    if (!seed && (isDenied(url) || !isAllowed(url))) {
      if (isDenied(url) || redirects || !meta.link) return { skip: "filtered" };
      return { id, depth, from, meta: {}, auxiliary: true, ...checkRequest(url, "link") };
    }
    if (redirects)
      return request.fragment === undefined ? undefined : { ...request, meta: { ...meta, auditFragment: true } };
    if (seed) records.set("start", urls.idOf(url), true);
    if ("sitemap" in meta && from) records.set("listed", urls.idOf(url), urls.idOf(from));
    // Only a start page's failure is logged. Any other is a finding.
    return seed || request.errorHandler ? undefined : { markupOnly: true, ...request, errorHandler: FAILED };
  };
}
