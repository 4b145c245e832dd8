import { linkResolver } from "@crawl/html";
import { type Box, findIn, isHeading, type Outline } from "./outline.ts";
import type { Judge } from "./scores.ts";
import { addressOf } from "./titles.ts";

const RECORD = /\b(?:card|entry|item|listing|post|product|result|teaser|tile)\b/;

/** Whether a box has a heading that leads to another page, as a card does and a page about one thing does not. */
function leadsAway(page: Outline, card: Box): boolean {
  const heading = findIn(
    page,
    card,
    (box) => isHeading(box) || (box !== card && /\b(?:title|name)\b/.test(box.classes.words)),
  );
  if (!heading || findIn(page, card, ({ tag }) => tag === "h1")) return false;
  const link = findIn(
    page,
    card,
    (box) => addressOf(box) !== undefined && (heading.links === 0 || box.index >= heading.index),
  );
  const address = link && addressOf(link);
  return address !== undefined && linkResolver(page.source)(address)?.href !== page.source.url;
}

/** The one card of a listing that has no more, as its last page may. */
export function loneCardOf(page: Outline, judge: Judge): Box | undefined {
  const isCard = (box: Box) =>
    box.size > 0 &&
    box.size < 600 &&
    box.last - box.index < 200 &&
    box.links > 0 &&
    judge.fillsPage(box) &&
    (box.tag === "li" || box.tag === "article" || RECORD.test(box.classes.words));
  return page.boxes
    .filter(isCard)
    .slice(0, 20)
    .find((box) => leadsAway(page, box));
}
