import { contentOf, type Page } from "../page/page.ts";
import type { Regions } from "../page/regions.ts";
import { best, firstOf } from "../page/text.ts";
import { type Thing, textOf } from "../page/things.ts";
import { dateIn } from "./date-in.ts";
import { shownDates } from "./shown-dates.ts";

const PUBLISHED = (
  "article:published_time og:article:published_time og:published_time article:published article.published citation_publication_date citation_date " +
  "parsely-pub-date sailthru.date dc.date.issued dcterms.issued datepublished pubdate publishdate publish-date publish_date " +
  "published_time publication_date cxenseparse:recs:publishtime dc.date.created dcterms.created"
).split(" ");
/** Some sites put the time of the request in these. */
const LOOSELY_PUBLISHED = ["date", "dc.date", "dcterms.date", "created"];
const MODIFIED =
  "article:modified_time og:article:modified_time og:updated_time dcterms.modified dc.date.modified datemodified last-modified".split(
    " ",
  );
const DAY_IN_PATH = /[/_-]((?:19|20)\d\d)([/-]?)(0[1-9]|1[0-2])\2([0-2]\d|3[01])(?![\da-z])/i;
const MONTH_IN_PATH = /\/((?:19|20)\d\d)\/(0[1-9]|1[0-2])\//;
/** The keys of blog and news software, in the state that a page embeds. */
const IN_SCRIPT =
  /["'](?:datePublished|(?:first_?)?publish(?:ed)?_?(?:at|date|time)|pub(?:lication)?_?date)["']\s?:\s?["'](\d{4}-[^"']{5,30})/gi;

/** When an article was published and last changed, as ISO 8601. */
export function datesOf(page: Page, regions: Regions, article: Thing | undefined) {
  const read = (text: string | undefined) => dateIn(text, page.language);
  const inMeta = (names: string[]) => firstOf(names, (name) => read(page.meta(name)));
  const pages = page.things.described.filter((thing) => /Page$/.test(String(thing["@type"])));
  const inThings = (key: string) => firstOf([article, ...pages], (thing) => read(textOf(thing?.[key])));
  const shown = shownDates(page, regions);
  const modified =
    inThings("dateModified") ?? inMeta(MODIFIED) ?? best(shown.filter((date) => date.isChange && date.score > 2))?.date;
  const declared = inThings("datePublished") ?? inMeta(PUBLISHED) ?? inThings("dateCreated");
  if (declared) {
    // Metadata may hold the day of a draft or of an import. The byline's day is the one that readers cite.
    const byline = best(shown.filter(({ isChange, score }) => !isChange && score >= 4))?.date;
    const isShown = (date: string | undefined) => shown.some((other) => other.date.slice(0, 10) === date?.slice(0, 10));
    const isOverruled = byline && !isShown(declared) && byline.slice(0, 10) !== modified?.slice(0, 10);
    return { published: isOverruled ? byline : declared, modified };
  }

  const path = (page.url ?? page.canonical)?.pathname ?? "";
  const [, year, , month, day] = DAY_IN_PATH.exec(path) ?? [];
  const inPath = year && read(`${year}-${month}-${day}`);
  const period = inPath || MONTH_IN_PATH.exec(path)?.slice(1).join("-");
  const candidates = [
    ...shown.map(({ date, score, isChange }) => ({ date, score: isChange ? Math.min(score, 1.2) : score })),
    { date: inMeta(LOOSELY_PUBLISHED), score: 3 },
    // With no article around it, it may be a teaser's.
    { date: inMeta(["itemprop:datepublished"]), score: 2.8 },
    { date: inPath, score: 2 },
    { date: read(onlyDateInScripts(page)), score: 2.5 },
  ].flatMap(({ date, score }) => (date ? [{ date, score: score + (period && date.startsWith(period) ? 3 : 0) }] : []));
  const top = best(candidates);
  // A date with nothing to speak for it counts only if the page has no other.
  const isCredible = top && (top.score >= 1 || candidates.every(({ date }) => date === top.date));
  return { published: isCredible ? top.date : undefined, modified };
}

/** State with several dates also describes other articles. */
function onlyDateInScripts({ layout }: Page): string | undefined {
  const dates = new Set<string | undefined>();
  for (const script of layout.all("script"))
    for (const [, date] of contentOf(script).matchAll(IN_SCRIPT)) dates.add(date);
  return dates.size === 1 ? [...dates][0] : undefined;
}
