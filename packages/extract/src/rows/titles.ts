import { type Box, findIn, isHeading, isInside, isLink, type Outline } from "./outline.ts";
import { isMoney } from "./prices.ts";
import type { Run } from "./runs.ts";

const TITLE = /\b(?:title|name|headline|heading|titel|titre)\b/;
const OTHER =
  /\b(?:author|brand|vendor|manufacturer|category|cat|tags?|sub ?title|kicker|price|date|badge|icon|rating|label|user|company|btn|button|sr only|visually ?hidden)\b/;

const PERSON = /\b(?:authors?|byline|profile)\b/;

/** The address of a link that leads to another page. */
export function addressOf(box: Box): string | undefined {
  const href = isLink(box) ? box.element.attribs.href?.trim() : undefined;
  return href && !/^(?:#|javascript:|mailto:|tel:)/i.test(href) ? href : undefined;
}

function isInLink(box: Box): boolean {
  let around = box.parent;
  for (let steps = 0; around && steps < 4 && !around.ownSize && !isHeading(around); steps++, around = around.parent)
    if (isLink(around)) return true;
  return false;
}

function rankOf(page: Outline, box: Box, head: Box): number {
  if (box.size === 0 || box.size > 400) return 0;
  const { itemprop } = box.element.attribs;
  const { words } = box.classes;
  let rank = isHeading(box) ? 6 - Number(box.tag[1]) / 10 : 0;
  if (itemprop === "name" || itemprop === "headline")
    rank += /brand|author/.test(box.parent?.element.attribs.itemprop ?? "") ? 0 : 6;
  if (box !== head && TITLE.test(words)) rank += box.ownSize > 0 || box.children.length === 1 ? 5 : 1;
  const isLinkText = isLink(box) ? box.ownSize > 0 || box.children.length === 1 : box.ownSize > 0 && isInLink(box);
  if (isLinkText && box.size > 1) rank += 1.5 + Math.min(box.size, 50) / 25;
  else if (rank > 0 && box.linkSize > 0) rank += 2;
  if (box.tag === "b" || box.tag === "strong") rank += 1 + Math.min(box.size, 30) / 10;
  if (
    rank === 0 ||
    (box.size < 40 && /[:：]$/.test(box.sample)) ||
    (box.size < 20 && isMoney(box.sample || page.textOf(box)))
  )
    return 0;
  const isPerson = [box.parent, box.parent?.parent].some(
    (around) => around && around.index > head.index && PERSON.test(around.classes.words),
  );
  if (isPerson && !isHeading(box)) return rank / 4;
  return box !== head && OTHER.test(words) && !/\b(?:product|entry|post) title\b/.test(words) ? rank / 10 : rank;
}

/** Which part of the template a box is. Records choose together, so that their titles are the same part. */
const partOf = (box: Box): string => `${box.parent?.tag} ${box.tag} ${box.classes.meaningful[0] ?? ""}`;

/** Each record's title: a heading, an element that is called a title, or else its most prominent link. */
export function titlesOf(page: Outline, records: Run[]): (Box | undefined)[] {
  const votes = new Map<string, { rank: number; texts: Set<string> }>();
  const ranked = records.map(({ head, tail }) => {
    const best = new Map<string, [Box, number]>();
    for (const box of [head, ...tail]) {
      findIn(page, box, (inner) => {
        const rank = rankOf(page, inner, head) * (box === head ? 1 : 0.5);
        if (rank > 0 && rank > (best.get(partOf(inner))?.[1] ?? 0)) best.set(partOf(inner), [inner, rank]);
        return false;
      });
    }
    for (const [part, [box, rank]] of best) {
      const vote = votes.get(part) ?? { rank: 0, texts: new Set() };
      vote.rank += rank;
      if (vote.texts.size < 2) vote.texts.add(`${box.size} ${box.sample}`);
      votes.set(part, vote);
    }
    return [...best];
  });
  // A link that reads the same in every record, such as "Download", names none of them.
  const weight = (part: string) =>
    (votes.get(part)?.rank ?? 0) *
    (records.length > 1 && votes.get(part)?.texts.size === 1 && / a /.test(part) ? 0.2 : 1);
  return ranked.map((candidates) => {
    const [part, [box] = []] = candidates.sort(([a], [b]) => weight(b) - weight(a))[0] ?? [];
    return part && weight(part) >= records.length * 0.8 ? box : undefined;
  });
}

/** The link to a record's own page: the one in or around its title, or else its image's, or else its first. */
export function linkOf(
  page: Outline,
  { head, tail }: Run,
  title: Box | undefined,
  image: Box | undefined,
): string | undefined {
  const hasAddress = (box: Box) => addressOf(box) !== undefined;
  function around(inner: Box | undefined): Box | undefined {
    let box = inner;
    while (box && isInside(box, head) && !hasAddress(box)) box = box.parent;
    return box && hasAddress(box) ? box : undefined;
  }
  const first = () => [head, ...tail].map((box) => findIn(page, box, hasAddress)).find(Boolean);
  const link = (title && findIn(page, title, hasAddress)) ?? around(title) ?? around(image) ?? first();
  return link && addressOf(link);
}
