import type { Source } from "@crawl/html";
import { wordsOf } from "../rows/classes.ts";
import { camelCase, uniqueKeys } from "../rows/keys.ts";
import { mainListOf } from "../rows/lists.ts";
import { groupOf, structuredOf } from "./describe.ts";
import type { Study } from "./study.ts";

/** Selectors in the command's syntax. A key that ends in `[]` takes every match. */
export interface Selectors {
  each?: string;
  fields: Record<string, string>;
}

/** Types that describe the site or the way to the page, and not what the page is about. */
const FRAME_TYPES = /:(?:BreadcrumbList|ImageObject|Organization|Person|SiteNavigationElement|WebPage|WebSite|WP\w+)$/;
const USEFUL_META = /^meta:(?:og:|article:|product:|description$|author$)/;

function endingOf(selector: string): string {
  if (/(?:price|ratingValue|Count|price:amount)$/i.test(selector)) return "::number";
  return /\.(?:date[A-Z]\w+|\w+Date)$|_time$/.test(selector) ? "::date" : "";
}

/** The fields of the one thing that a page's structured data says most about. */
function structuredFields(study: Study): Record<string, string> {
  const all = structuredOf(study).filter(({ selector }) => !selector.startsWith("meta:") || USEFUL_META.test(selector));
  const rootOf = (selector: string) => (selector.startsWith("meta:") ? "meta" : (selector.split(/[.[]/)[0] as string));
  const weights = new Map<string, number>();
  for (const root of all.map(({ selector }) => rootOf(selector)))
    weights.set(root, (weights.get(root) ?? 0) + (root === "meta" ? 0.01 : FRAME_TYPES.test(root) ? 0.001 : 1));
  const [root = ""] = [...weights].sort(([, a], [, b]) => b - a)[0] ?? [];
  const unique = uniqueKeys();
  const fields = all
    .filter(({ selector }) => rootOf(selector) === root)
    .map(({ selector, count }) => {
      const path = selector.slice(root.length).replace(/^\.offers(?=\.)|^:(?:og|article|product):/, "");
      const name = camelCase(wordsOf(path).split(" "));
      return [unique(name === "url" ? "link" : name) + (count > 1 ? "[]" : ""), selector + endingOf(selector)];
    });
  return Object.fromEntries(fields);
}

/** A page's best offer: its main rows, or else its structured data. */
export function bestOffer(study: Study, others: Source[]): Selectors {
  const list = mainListOf(study.lists);
  const group = list && groupOf(study, list, others);
  return group ? { each: group.each, fields: group.fields } : { fields: structuredFields(study) };
}
