import { type Box, closest, type Layout } from "../page/layout.ts";
import type { Page } from "../page/page.ts";
import { Region, type Regions } from "../page/regions.ts";
import { withAsciiDigits } from "../page/text.ts";
import { dateIn } from "./date-in.ts";
import { looksLikeName } from "./names.ts";

/** A date that a page shows, with how likely it is to be the article's own. */
interface ShownDate {
  date: string;
  score: number;
  /** Whether it is labelled as the date of a change. */
  isChange: boolean;
}

/** Finds where a date may be. `dateIn` has the last word. */
const YEAR = "(?:19|20)\\d\\d";
const SPELLINGS = [
  String.raw`\d\d?[./-] ?\d\d?[./-] ?(?:${YEAR}|\d\d)`,
  String.raw`${YEAR} ?[-/.年년]\s{0,2}\d\d?[-/.月월]\s{0,2}\d\d?[日일]?`,
  String.raw`\d\d?(?:\.|st|nd|rd|th|er)?\s{0,2}(?:de |of )?[^\s\d]{3,12}\s{1,2}(?:del? )?${YEAR}`,
  String.raw`\d\d?[-/][A-Za-z]{3}[-/]${YEAR}`,
  String.raw`${YEAR}\.? [^\s\d]{3,12} \d\d?(?![\d:]|[./]\d|[.,]? \S* ?${YEAR})`,
  String.raw`\d\d?(?:st|nd|rd|th)?,?\s{1,2}${YEAR}`,
];
const DATE = new RegExp(String.raw`(?<![\d.])(?:${SPELLINGS.join("|")})(?!\d)`, "g");
const CLOCK = /^(?:,? ?(?:at|um|à|a las|[-–|])? ?\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?(?: [A-Z]{3,4}\b)?)/;
const DATE_NAME = /date|datum|time|publish|posted|created|byline|meta|fecha/i;
const PUBLISHED =
  /publi[sceézk]|posted|written|veröffentlich|erstellt|geschrieben|verfasst|erschienen|datum|date:|(?:meldung|mitteilung) vom|en ligne|online seit|pubblicat|gepubliceerd|geplaatst|опубликов|发布|發布|公開|投稿|입력/i;
/** German and Dutch put the verb last. */
const PUBLISHED_AFTER = /^[^.]{0,40}(?:veröffentlicht|publiziert|geschrieben|erstellt|gepubliceerd|geplaatst)/;
/** What comes before a date, back to the last number that is no time of day. */
const LABEL = /(?:\D|\d\d?[:.]?\d\d ?(?:[AP]M|[A-Z]{3}))*$/;
const CHANGED =
  /updat|modifi|edited|revised|aktualis|geändert|änderung|bearbeitet|stand\b|mise? à jour|actualiz|atualiz|aggiorna|bijgewerkt|обновл|更新|수정/i;
const DATE_ATTRIBUTES = ["datetime", "content", "title", "data-date", "data-time", "data-timestamp"];
const MOST_DATES = 60;

/** Sites often declare no language, or their theme's. Their country's is then the better guide to "04.05.2021". */
function read({ language, url }: Page, text: string): string | undefined {
  const guide = /\d\.\s?\d\d?\.\s?\d/.test(text) ? "de" : url?.hostname.split(".").at(-1);
  return dateIn(text, language) ?? (guide?.length === 2 ? dateIn(text, guide) : undefined);
}

/** A date as it is written, and where. */
interface Mention {
  box: Box;
  start: number;
  end: number;
  written: string;
  /** Whether it is in an attribute, of an element such as `<time>`. */
  isMarkedUp: boolean;
}

/** The words on either side of a date that may say what it is the date of, and the length of the rest of its line. */
function surroundings({ text }: Layout, { start, end, isMarkedUp }: Mention) {
  // An element's range starts with the line feed before it.
  const before = text.slice(Math.max(0, start - 120), start + Number(isMarkedUp));
  const [after = ""] = text.slice(end, end + 120).split("\n", 1);
  return {
    label: LABEL.exec(before.slice(-45))?.[0].split("\n").slice(-2).join(" ") ?? "",
    after,
    lineLength: before.length - before.lastIndexOf("\n") - 1 + after.length,
  };
}

/** Whether a date stands beside a link to another article, as in a list of recent posts. */
function isBesideTeaser(page: Page, { parent }: Box): boolean {
  if (!parent || parent.end - parent.start > 250) return false;
  return page.layout.boxes.slice(parent.index, Math.min(parent.last, parent.index + 20) + 1).some((box) => {
    const text = page.layout.textOf(box);
    return /^\D+ \D+ /.test(text) && !looksLikeName(text) && page.leadsAway(box);
  });
}

function judge(page: Page, regions: Regions, mention: Mention): ShownDate[] {
  const { box, start, end } = mention;
  if (regions.isIn(box, Region.comments) || box === regions.headline) return [];
  const { label, after, lineLength } = surroundings(page.layout, mention);
  // The heading that was found may be one for screen readers, far from the one that is shown.
  const title = regions.headline ? page.layout.rawText(regions.headline) : "";
  const isBesideTitle =
    title.length > 20 && page.layout.text.slice(Math.max(0, start - 200), end + 200).includes(title);
  const distance = isBesideTitle ? Math.min(regions.distanceTo(start), 500) : regions.distanceTo(start);
  const isNear = distance > -200 && distance < 600;
  let score = isNear ? 2.5 - Math.abs(distance) / (distance < 0 ? 200 : 500) : -Math.abs(distance) / 50_000;
  if (mention.isMarkedUp) score += 1;
  if (closest(box, ({ names, start, end }) => end - start < 300 && DATE_NAME.test(names), 3)) score += 1.5;
  const isLabelled =
    PUBLISHED.test(label) || PUBLISHED_AFTER.test(after) || /publish|entry-date|post-date/i.test(box.names);
  if (isLabelled) score += 1.5;
  // A date in a sentence is mostly that of an event.
  if (lineLength < 40) score += 0.9;
  else if (lineLength > 110 && !isLabelled && box.end - box.start > end - start + 20) score -= 1.2;
  if (regions.isIn(box, Region.frame | Region.related | Region.caption)) score -= 3;
  if (regions.isIn(box, Region.side)) score -= isBesideTeaser(page, box) ? 5 : 1.5;
  const link = closest(box, ({ tag }) => tag === "a");
  if (link && link.end - link.start > 50 && page.leadsAway(link)) score -= 2;
  const isChange =
    CHANGED.test(label) || (/updated|modified/i.test(box.names) && !/publish|entry-date/i.test(box.names));
  if (isChange) score += 1;
  const date = score > 0.5 ? read(page, mention.written) : undefined;
  return date ? [{ date, score, isChange }] : [];
}

/** The dates in attributes: of `<time>` and its like, and of the elements near the headline that are named as dates. */
function markedUp(layout: Layout, from: number): Mention[] {
  const times = layout.all("time", "abbr", "relative-time").filter(({ start }) => start >= from);
  const named = layout.between(from, from + 2000).filter(({ names }) => /(?<![a-z])(?:date|time)|Date/.test(names));
  return [...new Set([...times.slice(0, MOST_DATES), ...named.slice(0, MOST_DATES)])].flatMap((box) => {
    const written = DATE_ATTRIBUTES.map((name) => box.element.attribs[name]).find(
      (value) => value && /\d{4}/.test(value),
    );
    return written ? [{ box, start: box.start, end: box.end, written, isMarkedUp: true }] : [];
  });
}

function inText(layout: Layout, from: number): Mention[] {
  const text = withAsciiDigits(layout.text.slice(from));
  const mentions: Mention[] = [];
  for (const { 0: found, index } of text.matchAll(DATE)) {
    const end = index + found.length;
    // In "March 5, 2026" the month comes before what was found.
    const isMonthFirst = /^\d\d?\D{0,5}\d{4}$/.test(found) && !/\p{L}{3}/u.test(found);
    const month = (isMonthFirst && /[\p{L}\p{M}]+\.?\s*$/u.exec(text.slice(Math.max(0, index - 14), index))?.[0]) || "";
    const written = month + found + (CLOCK.exec(text.slice(end, end + 30))?.[0] ?? "");
    const place = { box: layout.boxAt(from + index), start: from + index - month.length, end: from + end };
    if (mentions.push({ ...place, written, isMarkedUp: false }) === MOST_DATES) break;
  }
  return mentions;
}

/** The dates in a page's attributes and in its text, from just above the headline on. */
export function shownDates(page: Page, regions: Regions): ShownDate[] {
  const from = Math.max(0, (regions.headline?.start ?? 0) - 600);
  const mentions = [...markedUp(page.layout, from), ...inText(page.layout, from)];
  return mentions.flatMap((mention) => judge(page, regions, mention));
}
