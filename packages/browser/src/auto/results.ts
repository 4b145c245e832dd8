import { inspect } from "node:util";
import type { Hooks, Page } from "@crawl/core";
import { linkResolver, select } from "@crawl/html";
import { bare, routeOf } from "../routes.ts";

export type Draft = Parameters<NonNullable<Hooks["redo"]>>[1];

/** What came of one version of a page. */
export interface PageResult {
  items: string;
  links: Set<string>;
}

const IN_FULL = { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity };
const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z|\b\d{13}\b/g;
const RECENT_MS = 600_000;

/** A handler may stamp each item with the time, which says nothing of the page. */
const withoutStamps = (text: string): string =>
  text.replace(TIME, (time) => (Math.abs(Date.now() - (Number(time) || Date.parse(time))) < RECENT_MS ? "" : time));

/** The links to its own host, if link rules will take them. */
function ownLinks(page: Page): string[] {
  if (!(page.request.meta.follow ?? page.request.seed)) return [];
  const [resolve, { host }] = [linkResolver(page), new URL(page.url)];
  const links = select(page).css("a::attr(href), area::attr(href)").getAll().map(resolve);
  return links.flatMap((url) => (url?.host === host ? url.href : []));
}

export function resultOf(page: Page, { items, links, failed }: Draft): PageResult {
  const urls = [page.url, ...links.map(({ url }) => url), ...ownLinks(page)];
  return {
    items: failed ? "failed" : withoutStamps(inspect(items, IN_FULL)),
    links: new Set(urls.map((url) => (routeOf(url) ? url : bare(url)))),
  };
}

/** A link that scripts take away is no reason to render. */
export const addsTo = (plain: PageResult, rendered: PageResult): boolean =>
  plain.items !== rendered.items || [...rendered.links].some((url) => !plain.links.has(url));
