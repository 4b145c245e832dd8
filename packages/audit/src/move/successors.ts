import { unescape as percentDecode } from "node:querystring";

/** How alike two pages' words must be, from 0 to 1, and by how much the best must lead the next. */
const LEAST_LIKENESS = 0.6;
const LEAST_LEAD = 0.1;
/** A word on more pages than this finds no candidates, which keeps the search linear. */
const MOST_PAGES_A_WORD = 100;

export interface Named {
  url: string;
  title: string;
}

interface Profile {
  url: string;
  /** The title's words, without the parts that most titles share. */
  title: string;
  /** The words of the path's last part. */
  slug: string;
  words: Set<string>;
}

const wordsOf = (text: string): string[] =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

const partsOf = (title: string): string[] => title.split(/\s+[-|–—·•:»]+\s+/).map((part) => wordsOf(part).join(" "));

function groupBy<T>(all: readonly T[], keysOf: (each: T) => Iterable<string>): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const each of all)
    for (const key of keysOf(each)) if (key && !groups.get(key)?.push(each)) groups.set(key, [each]);
  return groups;
}

function profilesOf(pages: readonly Named[]): Profile[] {
  const byPart = groupBy(pages, ({ title }) => new Set(partsOf(title)));
  const isSiteName = (part: string): boolean => (byPart.get(part)?.length ?? 0) > Math.max(1, pages.length / 2);
  return pages.map(({ url, title: whole }) => {
    const { pathname, search } = new URL(url);
    const path = percentDecode(pathname).replace(/(?:\/(?:index|default))?\.(?:[sx]?html?|php|aspx?|jsp)$|\/$/i, "");
    const title = partsOf(whole)
      .filter((part) => !isSiteName(part))
      .join(" ");
    // With a query, the path names a script and not the page.
    const slug = search ? "" : wordsOf(path.slice(path.lastIndexOf("/") + 1)).join(" ");
    return { url, title, slug: /\p{L}/u.test(slug) ? slug : "", words: new Set(wordsOf(`${title} ${path}`)) };
  });
}

/** "Report 2023" is not "Report 2024", however alike the rest is. */
function differInNumbers(a: Profile, b: Profile): boolean {
  const numbersOf = ({ title, slug }: Profile): string[] => `${title} ${slug}`.match(/\d+/g) ?? [];
  const [ours, theirs] = [numbersOf(a), numbersOf(b)];
  return ours.some((number) => !theirs.includes(number)) && theirs.some((number) => !ours.includes(number));
}

/**
 * Makes a function that proposes the new address of an old page: the page with its title, or else the new page with the
 * same last part in its path, or else the new page whose rarer words are clearly the most alike. In doubt it gives none.
 */
export function successors(old: readonly Named[], current: readonly Named[]): (url: string) => string | undefined {
  const [before, now] = [profilesOf(old), profilesOf(current)];
  const byUrl = new Map(before.map((profile) => [profile.url, profile]));
  const [oldByTitle, byTitle] = [before, now].map((profiles) => groupBy(profiles, ({ title }) => [title]));
  const added = now.filter(({ url }) => !byUrl.has(url));
  const [bySlug, byWord] = [groupBy(added, ({ slug }) => [slug]), groupBy(added, ({ words }) => words)];
  const everywhere = groupBy([...before, ...now], ({ words }) => words);
  const weight = (word: string): number =>
    Math.log(1 + (before.length + now.length) / (everywhere.get(word)?.length ?? 1));
  const total = (words: Iterable<string>): number => [...words].reduce((sum, word) => sum + weight(word), 0);
  const likeness = (a: Profile, b: Profile): number =>
    (2 * total([...a.words].filter((word) => b.words.has(word)))) / (total(a.words) + total(b.words));

  function best(page: Profile, candidates: readonly Profile[] = [], least = 0): string | undefined {
    if (candidates.length > 10 * MOST_PAGES_A_WORD) return undefined;
    const [first, second] = candidates
      .map((other) => ({ url: other.url, score: likeness(page, other) }))
      .sort((a, b) => b.score - a.score);
    return first && first.score >= least && (!second || first.score - second.score >= LEAST_LEAD)
      ? first.url
      : undefined;
  }

  return (url) => {
    const page = byUrl.get(url) as Profile;
    // A title that several old pages had says little, unless they are a page and the addresses that redirected to it.
    const namesakes = oldByTitle?.get(page.title) ?? [];
    const titled = byTitle?.get(page.title)?.filter((other) => namesakes.length <= 2 || !byUrl.has(other.url));
    const alike = (): Profile[] =>
      [
        ...new Set(
          [...page.words].flatMap((word) =>
            (byWord.get(word)?.length ?? 0) > MOST_PAGES_A_WORD ? [] : (byWord.get(word) ?? []),
          ),
        ),
      ].filter((other) => !differInNumbers(page, other));
    return (
      best(page, titled, namesakes.length > 2 ? LEAST_LIKENESS : 0) ??
      best(page, bySlug.get(page.slug)) ??
      best(page, alike(), LEAST_LIKENESS)
    );
  };
}
