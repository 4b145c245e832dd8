import type { Box } from "./layout.ts";
import type { Page } from "./page.ts";
import { Region, Regions } from "./regions.ts";
import { best, lettersOf, likenessTo, plainLine } from "./text.ts";
import { hasType, textOf } from "./things.ts";

/** What a page is called, and the element that says so. */
export interface Headline {
  text: string | undefined;
  box: Box | undefined;
}

const SEPARATOR = /( [-–—·•»«>~/]+ | ?[|│｜] ?| ::? |: )/;
const TITLE_NAME = /title|headline|heading|titel|product[-_]?name|(?:^| )name(?: |$)/i;
const SUBJECT_TITLE =
  /(?:entry|post|article|news|story|product|item)[-_]*(?:title|name|headline)|(?:^| )headline(?: |$)/i;
const NO_HEADLINE = /(?:site|blog)[-_]?(?:title|name)|logo|skip|aural|sr-only|visually-?hidden|screen-?reader/i;
const TAG_SCORES: Record<string, number> = { h1: 2.5, h2: 0.8, h3: 0.4 };
/** An `<h1>` with this score ends the search. */
const SURE = 6.5;
const MOST_CANDIDATES = 300;

/** Makes a test for the names that the site goes by. */
export function siteNameTest(page: Page): (text: string) => boolean {
  const owners = page.things.described.filter((thing) => hasType(thing, /^(?:WebSite|\w*Organization)$/));
  const host = page.url?.hostname.replace(/^www\./, "") ?? "";
  const declared = [
    page.meta("og:site_name"),
    page.meta("application-name"),
    textOf(owners),
    host,
    ...host.split(".").slice(0, -1),
  ];
  const names = new Set(declared.map((name) => lettersOf(name ?? "")).filter((name) => name.length > 1));
  return (text) => names.has(lettersOf(text));
}

/** A title without the site's name at either end. In a `<title>`, a short part after the last bar or dash is taken for it. */
function withoutSite(title: string, isSiteName: (text: string) => boolean, isTitleElement: boolean): string {
  const parts = title.slice(0, 500).split(SEPARATOR);
  for (let at = 2; at < parts.length; at += 2) {
    if (isSiteName(parts.slice(at).join("")) || isSiteName(parts[at] as string)) return parts.slice(0, at - 1).join("");
    if (isSiteName(parts.slice(0, at - 1).join(""))) return parts.slice(at).join("");
  }
  const [separator = "", last = ""] = parts.slice(-2);
  const rest = parts.slice(0, -2).join("");
  const isSuffix = /[|│｜]/.test(separator) || (isTitleElement && separator !== ": ");
  return isSuffix && rest.length > last.length / 2 ? rest : parts.join("");
}

/** Makes a function that says, from 0 to 1, how well a heading agrees with a title. */
function agreementWith(title: string): (text: string, letters: string) => number {
  const [whole, likeness] = [lettersOf(title), likenessTo(title)];
  return (text, letters) => {
    const [shorter, longer] = letters.length < whole.length ? [letters, whole] : [whole, letters];
    const share = longer.includes(shorter) ? (shorter.length / longer.length) ** 0.7 : 0;
    return Math.max(share, likeness(text) * 0.9);
  };
}

/**
 * Finds the heading that best agrees with what the page's metadata calls it. Where no heading does, the metadata stands
 * alone. `declared` is the name in the page's structured data.
 */
export function headlineOf(page: Page, declared: string | undefined): Headline {
  const { layout } = page;
  const isSiteName = siteNameTest(page);
  const written = [declared, page.meta("og:title", "twitter:title", "citation_title", "dc.title"), page.title];
  const titles = written.flatMap((title) => (title ? withoutSite(title, isSiteName, title === page.title) : []));
  const ownTitles = [...new Set(titles)].filter((title) => !isSiteName(title) && lettersOf(title));
  const slug = page.url?.pathname.split("/").findLast((step) => /[a-z][-_][a-z]+[-_][a-z]/i.test(step)) ?? [];
  // The part that was taken for the site's name may have been the headline.
  const uncut = page.title && page.title.length > (ownTitles.at(-1)?.length ?? 0) * 2 ? page.title : [];
  const agreements = ownTitles.concat(slug, uncut).map(agreementWith);
  const initials = new Set(
    ownTitles.flatMap((title) => title.split(SEPARATOR)).map((part) => lettersOf(part).slice(0, 4)),
  );
  const regions = new Regions(layout);

  const scored = (box: Box) => {
    const text = layout.textOf(box);
    const letters = lettersOf(text);
    if (letters === "" || (!/^h[12]$/.test(box.tag) && !initials.has(letters.slice(0, 4)))) return [];
    const agreement = Math.max(0, ...agreements.map((agree) => agree(text, letters)));
    let score = (agreement > 0.35 ? agreement * 5 : 0) + (TAG_SCORES[box.tag] ?? 0);
    if (SUBJECT_TITLE.test(box.names)) score += 1.2;
    if (score < 1) return [];
    const link = page.linkOf(box);
    if (link && page.leadsAway(link)) score -= 3;
    if (isSiteName(text)) score -= 2;
    if (NO_HEADLINE.test(box.names) || /logo/i.test(box.parent?.names ?? "")) score -= 2;
    // Of headings that say much the same, the later ones head sections.
    score -= box.start / layout.text.length / 2;
    if (regions.isIn(box, Region.frame | Region.related | Region.comments)) score -= 2;
    if (regions.isIn(box, Region.side | Region.hidden)) score -= 1;
    // Menus and teasers repeat the headline, but only the real one has text under it.
    if (
      layout.text
        .slice(box.end, box.end + 1000)
        .split("\n")
        .some((line) => line.length > 120)
    )
      score += 0.6;
    return [{ box, score }];
  };
  const bestOf = (boxes: Box[]) => best(boxes.slice(0, MOST_CANDIDATES).flatMap(scored)) ?? [];
  const others = () => {
    const named = layout.named(TITLE_NAME).filter(({ tag }) => !/^h[1-4]$/.test(tag));
    return [layout.all("h2"), layout.all("h3", "h4"), named].flatMap(bestOf);
  };
  const first = [bestOf(layout.all("h1"))].flat();
  const top = first[0] && first[0].score >= SURE ? first[0] : best([...first, ...others()]);
  if (!top || top.score < 1.5) {
    const text = ownTitles[0] ?? titles[0];
    return { text, box: text ? lineWith(page, text, regions) : undefined };
  }
  // A heading may also hold a kicker or a subtitle, each in an element of its own.
  const lines = layout.rawText(top.box).split(/[\n\t]/);
  const whole = plainLine(page.dom.innerText(top.box.element));
  const isTitle = (text = "") => ownTitles.some((title) => lettersOf(title) === lettersOf(text));
  return { text: isTitle(whole) ? whole : (plainLine(lines.find(isTitle)) ?? whole ?? ownTitles[0]), box: top.box };
}

/** The element that has a text on a line of its own, on a page that does not mark its headline up. */
function lineWith({ layout }: Page, text: string, regions: Regions): Box | undefined {
  let at = -1;
  for (let tries = 0; tries < 10; tries++) {
    at = layout.text.indexOf(`\n${text}\n`, at + 1);
    if (at < 0) break;
    const box = layout.boxAt(at + 1);
    if (box.end - box.start < text.length * 2 && !regions.isIn(box, Region.frame | Region.side)) return box;
  }
  return undefined;
}
