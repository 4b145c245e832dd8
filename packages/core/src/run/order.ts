import type { Capacity } from "../contract/frontier.ts";
import type { Request } from "../contract/request.ts";
import { countsAsPage, isSource } from "../roles.ts";
import { siteOf } from "../url.ts";

const HOST = /^(?:localhost|\[[\da-f:]+\]|[\w-]+(?:\.[\w-]+)+\.?)(?::\d+)?$/i;

/** A name in `precedes` or `after`. One that is a host stands for its site, on any port and with or without `www.`. */
export const orderName = (name: string): string => (HOST.test(name) ? siteOf(name) : name);

/** The names that a request waits for: those that it asks for and, for a page, any that leads its site or all sites. */
export function waitsFor(request: Request, host: string, parent: Request | undefined, capacity: Capacity): string[] {
  // Under a quota the sources may never all be read, and a start page must not wait for that.
  const isHurried = request.seed && Math.min(capacity.pages, capacity.items) < Infinity;
  const names = !countsAsPage(request) || (parent && isSource(parent)) || isHurried ? [] : ["*", siteOf(host)];
  return request.after ? names.concat(request.after.map(orderName)) : names;
}

/** Moves requests behind those of the same list that they come `after`, since only a queued request holds others back. */
export function leadersFirst(requests: Request[]): Request[] {
  if (!requests.some(({ after }) => after)) return requests;
  const names = new Set(requests.map(({ precedes }) => precedes));
  const follows = ({ after }: Request): boolean => after?.some((name) => names.has(orderName(name))) ?? false;
  return [...requests.filter((request) => !follows(request)), ...requests.filter(follows)];
}
