import { readDate } from "@crawl/html/values";
import { type Box, closest } from "../page/layout.ts";
import type { Page } from "../page/page.ts";
import { Region, type Regions } from "../page/regions.ts";

/** A date that a page shows, with how likely it is to be the article's own. */
interface ShownDate {
  date: string;
  score: number;
  /** Whether it is labelled as the date of a change. */
  isChange: boolean;
}

/** Finds where a date may be. `readDate` has the last word. */
const DATE =
  /(?<![\d.])(?:\d\d?[./-] ?\d\d?[./-] ?(?:(?:19|20)\d\d|\d\d)|(?:19|20)\d\d ?[-/.年년]\s{0,2}\d\d?[-/.月월]\s{0,2}\d\d?[日일]?|\d\d?(?:\.|st|nd|rd|th|er)?\s{0,2}(?:de |of )?[^\s\d]{3,12}\s{1,2}(?:del? )?(?:19|20)\d\d|\d\d?(?:st|nd|rd|th)?,?\s{1,2}(?:19|20)\d\d)(?!\d)/g;
const CLOCK = /^(?:,? ?(?:at|um|à|a las|[-–|])? ?\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\b\.?)?(?: [A-Z]{3,4}\b)?)/;
const DATE_NAME = /date|datum|time|publish|posted|created|byline|meta|fecha/i;
const PUBLISHED =
  /publi[sceézk]|posted|written|veröffentlich|erstellt|geschrieben|verfasst|erschienen|datum|date:|(?:meldung|mitteilung) vom|en ligne|online seit|pubblicat|gepubliceerd|geplaatst|опубликов|发布|發布|公開|投稿|입력/i;
const CHANGED =
  /updat|modifi|edited|revised|aktualis|geändert|änderung|bearbeitet|stand\b|mise? à jour|actualiz|atualiz|aggiorna|bijgewerkt|обновл|更新|수정/i;
const MOST_DATES = 60;

/** Sites often declare no language, or their theme's. Their country's is then the better guide to "04.05.2021". */
function read({ language, url }: Page, text: string): string | undefined {
  const guide = /\d\.\s?\d\d?\.\s?\d/.test(text) ? "de" : url?.hostname.split(".").at(-1);
  return readDate(text, language) ?? (guide?.length === 2 ? readDate(text, guide) : undefined);
}

/** The dates in a page's `<time>` elements and in its text. */
export function shownDates(page: Page, regions: Regions): ShownDate[] {
  const { layout } = page;
  const judged = (box: Box, start: number, end: number, written: string, bonus: number): ShownDate[] => {
    if (regions.isIn(box, Region.comments) || box === regions.headline) return [];
    const before = layout.text.slice(Math.max(0, start - 120), start + 1).slice(0, bonus ? undefined : -1);
    const line = `${before.slice(before.lastIndexOf("\n") + 1)}${layout.text.slice(end, end + 120).split("\n", 1)[0]}`;
    const label =
      /(?:\D|\d\d?[:.]?\d\d ?(?:[AP]M|[A-Z]{3}))*$/.exec(before.slice(-45))?.[0].split("\n").slice(-2).join(" ") ?? "";
    const distance = regions.distanceTo(start);
    const link = closest(box, ({ tag }) => tag === "a");
    let score =
      bonus +
      (distance > -200 && distance < 600
        ? 2.5 - Math.abs(distance) / (distance < 0 ? 200 : 500)
        : -Math.abs(distance) / 50_000);
    if (closest(box, ({ names, start, end }) => end - start < 300 && DATE_NAME.test(names), 3)) score += 1.5;
    if (PUBLISHED.test(label) || /publish|entry-date|post-date/i.test(box.names)) score += 1.5;
    // A date in a sentence is mostly that of an event.
    score += line.length < 40 ? 0.9 : line.length > 110 ? -1.2 : 0;
    if (regions.isIn(box, Region.frame | Region.related | Region.caption)) score -= 3;
    if (regions.isIn(box, Region.side)) score -= 1.5;
    if (link && link.end - link.start > 50 && page.leadsAway(link)) score -= 2;
    const isChange =
      CHANGED.test(label) || (/updated|modified/i.test(box.names) && !/publish|entry-date/i.test(box.names));
    const date = score + Number(isChange) > 0.5 ? read(page, written) : undefined;
    return date ? [{ date, score: score + Number(isChange), isChange }] : [];
  };
  const from = Math.max(0, (regions.headline?.start ?? 0) - 600);
  const times = layout.all("time", "abbr", "relative-time").filter(({ start }) => start >= from);
  const dates = times.slice(0, MOST_DATES).flatMap((box) => {
    const { datetime, title } = box.element.attribs;
    const written = datetime || title;
    return written && /\d{4}/.test(written) ? judged(box, box.start, box.end, written, 1) : [];
  });
  DATE.lastIndex = from;
  for (
    let count = 0, found = DATE.exec(layout.text);
    found && count < MOST_DATES;
    count++, found = DATE.exec(layout.text)
  ) {
    const end = found.index + found[0].length;
    // In "March 5, 2026" the month comes before what was found.
    const isMonthFirst = /^\d\d?\D{0,5}\d{4}$/.test(found[0]) && !/\p{L}{3}/u.test(found[0]);
    const month = isMonthFirst
      ? (/\p{L}+\.?\s*$/u.exec(layout.text.slice(Math.max(0, found.index - 14), found.index))?.[0] ?? "")
      : "";
    const clock = CLOCK.exec(layout.text.slice(end, end + 30))?.[0] ?? "";
    dates.push(...judged(layout.boxAt(found.index), found.index - month.length, end, month + found[0] + clock, 0));
  }
  return dates;
}
