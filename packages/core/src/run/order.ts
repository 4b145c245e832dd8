import type { Capacity } from "../contract/frontier.ts";
import type { Request } from "../contract/request.ts";
import { countsAsPage, isSource } from "../roles.ts";
import { siteOf } from "../url.ts";

const HOST = /^(?:localhost|\[[\da-f:]+\]|[\w-]+(?:\.[\w-]+)+\.?)(?::\d+)?$/i;

/** Normalises a group's name in `precedes` or `after`. A host name loses its port and its `www.`. */
export const orderName = (name: string): string => (HOST.test(name) ? siteOf(name) : name);

/**
 * The groups that a request waits for: those in its `after` and, for a start page or a link, its site's group and
 * `"*"`.
 */
export function waitsFor(request: Request, host: string, parent: Request | undefined, capacity: Capacity): string[] {
  // Under a page or item limit the sitemaps may never all be read, so a start page does not wait for them.
  const skipsWaiting = request.seed && Math.min(capacity.pages, capacity.items) < Infinity;
  const names = !countsAsPage(request) || (parent && isSource(parent)) || skipsWaiting ? [] : ["*", siteOf(host)];
  return request.after ? names.concat(request.after.map(orderName)) : names;
}

/** Moves requests behind those of the same list that they come `after`, since only a queued request holds others back. */
export function leadersFirst(requests: Request[]): Request[] {
  if (!requests.some(({ after }) => after)) return requests;
  const names = new Set(requests.map(({ precedes }) => precedes));
  const follows = ({ after }: Request): boolean => after?.some((name) => names.has(orderName(name))) ?? false;
  return [...requests.filter((request) => !follows(request)), ...requests.filter(follows)];
}
