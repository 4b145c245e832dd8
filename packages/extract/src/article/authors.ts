import { siteNameTest } from "../page/headline.ts";
import { type Box, contains, oneLine } from "../page/layout.ts";
import type { Page } from "../page/page.ts";
import { Region, type Regions } from "../page/regions.ts";
import { best, lettersOf } from "../page/text.ts";
import { type Thing, textOf } from "../page/things.ts";
import { BY, looksLikeName, namesIn } from "./names.ts";

interface Candidate {
  names: string[];
  score: number;
}

const META_NAMES =
  "citation_author parsely-author sailthru.author article:author og:article:author article:author_name author dc.creator dcterms.creator byl".split(
    " ",
  );
const AUTHOR_NAME =
  /author(?!i[tzs])|byline|by-line|(?<![a-z])(?:autor(?:en|in|e|es)?|auteur|writer|verfasser|posted-?by|firma)(?![a-z])/i;
const AUTHOR_PATH = /\/(?:authors?|autor(?:en|in|es|e)?|auteurs?|journalists?|contributors?|by)\/[^/]/i;
const NOT_THE_NAME =
  /(?:author|autor|byline)[-_]*(?:bio|desc|job|role|position|date|time|social|label|prefix|twitter|location)/i;
/** "By" where a line or an element starts, or after a date. */
const BYLINE = new RegExp(`(?<=[\\n\\t(]|[\\d|·•–—,/-] |Uhr |[ap]m )(?:${BY})\\s*(?=[^\\s])`, "giu");
const ELSEWHERE = Region.frame | Region.related | Region.comments | Region.caption;

/** Bylines stand just under the headline, or just over it. */
function nearness(regions: Regions, offset: number): number {
  const distance = regions.distanceTo(offset);
  return distance > -150 && distance < 700 ? 2 - Math.abs(distance) / 1000 : 0;
}

/** Names in elements whose class or link says that they are the author's. */
function marked(page: Page, regions: Regions): Candidate[] {
  const { layout } = page;
  const links = layout
    .all("a")
    .filter(({ element: { attribs } }) => attribs.rel?.includes("author") || AUTHOR_PATH.test(attribs.href ?? ""));
  const boxes = [...new Set([...links, ...layout.named(AUTHOR_NAME)])].sort((a, b) => a.index - b.index);
  const found = boxes.slice(0, 200).flatMap((box) => {
    if (regions.isIn(box, ELSEWHERE) || NOT_THE_NAME.test(box.names)) return [];
    const lines = layout.rawText(box, 300).split("\n");
    const names = lines
      .slice(0, 2)
      .map((line) => namesIn(line.replace(/(?<=\p{Ll})\t(?=[\p{Lu}\d])/gu, " \t").replaceAll("\t", "")))
      .find((names) => names.length > 0);
    return names && (names.every(looksLikeName) || names.join(" ").split(" ").length <= 2) ? [{ box, names }] : [];
  });
  // The innermost elements hold the names alone.
  const innermost = found.filter(({ box }, at) => !found[at + 1] || !contains(box, found[at + 1]?.box as Box));
  return innermost.map(({ box }, at) => {
    const names: string[] = [];
    let end = box.start;
    for (const next of innermost.slice(at, at + 20)) {
      if (!/^[\s,;&/]*(?:\p{Ll}{1,3}\s*)?$/u.test(layout.text.slice(end, Math.min(next.box.start, end + 20)))) break;
      if (next.box !== box && next.box.names !== box.names) break;
      names.push(...next.names);
      end = next.box.end;
    }
    return { names, score: 2 + nearness(regions, box.start) - (regions.isIn(box, Region.side) ? 1.2 : 0) };
  });
}

/** Names that follow a word such as "By". */
function introduced({ layout }: Page, regions: Regions): Candidate[] {
  const from = Math.max(0, (regions.headline?.start ?? 0) - 150);
  const text = layout.text.slice(from, from + 30_000);
  return [...text.matchAll(BYLINE)].slice(0, 100).flatMap(({ 0: lead, index }) => {
    const [line = ""] = text.slice(index + lead.length, index + lead.length + 200).split("\n", 1);
    const before = text.slice(Math.max(0, index - 100), index).split("\n");
    const box = layout.boxAt(from + index);
    const near = nearness(regions, from + index);
    const isLabel = /[:：\n]|\S \S/.test(lead);
    if (before.length < 2 || line.length > 150 || (!near && !isLabel) || regions.isIn(box, ELSEWHERE | Region.side))
      return [];
    if (regions.headline && contains(regions.headline, box)) return [];
    if (/photo|foto|bild|image|theme|design|powered/i.test(before.at(-1) ?? "")) return [];
    const readings = [
      oneLine(line.replace(/(?<=\p{Ll}) ?\t(?=[\p{Lu}\d]\S)/gu, " | ")),
      line.split("\t", 1)[0] ?? "",
    ].map(namesIn);
    // One word is a name only as a link: "Von Anfang an" starts a sentence.
    const isName = (name: string) =>
      name.includes(" ") ? looksLikeName(name) : lead.includes("\t") || (isLabel && looksLikeName(name));
    const names = readings.find((names) => names.length > 0 && names.every(isName));
    return names ? [{ names, score: 1.6 + near }] : [];
  });
}

/** An article's authors: the names that its metadata and its byline best agree on. */
export function authorsOf(page: Page, regions: Regions, article: Thing | undefined): string[] {
  const declared = ["author", "creator"].map((key) =>
    page.things
      .valuesOf(article, key)
      .slice(0, 100)
      .flatMap((author) => namesIn(textOf(author) ?? "")),
  );
  const candidates = [
    ...declared.map((names) => ({ names, score: 4.5 })),
    // A plain "author" is often the site's owner or its designer.
    ...META_NAMES.map((name) => ({
      names: page.metas(name).slice(0, 100).flatMap(namesIn),
      score: name === "author" ? 2.5 : name === "citation_author" ? 5 : 3,
    })),
    ...marked(page, regions),
    ...introduced(page, regions),
  ].filter(({ names }) => names.length > 0);
  const isSiteName = siteNameTest(page);
  const firsts = candidates.map(({ names }) => lettersOf(names[0] ?? ""));
  const top = best(
    candidates.map(({ names, score }, at) => {
      const isConfirmed = firsts.some((first, other) => other !== at && first === firsts[at]);
      const isPerson = names.every((name) => name.includes(" ") && looksLikeName(name));
      const bonus = Number(isConfirmed) * 0.5 + Number(isPerson) * 0.7 + Number(isPerson && names.length > 1) * 0.3;
      return { names, score: names.every(isSiteName) ? score / 3 + Number(isPerson) : score + bonus };
    }),
  );
  return [...new Map(top?.names.map((name) => [lettersOf(name), name])).values()];
}
