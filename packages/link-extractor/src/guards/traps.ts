/** A word may come three times, as in `/django/django/tree/main/django`. */
const MAX_WORD_REPEATS = 3;
/** A number may come five times, as in a time stamp: `/2001/01/01/01/01/01`. */
const MAX_NUMBER_REPEATS = 5;
/** The slashes in the shortest URL that can repeat too often, with the two after its scheme. */
const MIN_SLASHES = MAX_WORD_REPEATS + 3;

const isNumber = (segment: string): boolean => /^\d+$/.test(segment);
const withoutQuery = (url: string): string => url.split("?", 1)[0] as string;

/** Whether a path repeats a segment more often than those of real pages do. */
export function repeatsItself(url: string): boolean {
  for (let slashes = 0, at = 0; slashes < MIN_SLASHES; slashes++) {
    at = url.indexOf("/", at) + 1;
    if (at === 0) return false;
  }
  const counts = new Map<string, number>();
  for (const segment of withoutQuery(url).split("/").slice(3)) {
    const count = (counts.get(segment) ?? 0) + 1;
    if (count > MAX_WORD_REPEATS && (count > MAX_NUMBER_REPEATS || !isNumber(segment))) return true;
    counts.set(segment, count);
  }
  return false;
}

/**
 * A menu of relative links on a route that answers any path leads to every order of its entries, which is too many
 * long before any of them has repeated. It shows in a page such as `/shop/blog/` that links to both `/shop/blog/shop/`
 * and `/shop/blog/blog/`. Gives that page's folder, below which all its links are traps.
 */
export function echoingFolder(pageUrl: string, links: readonly { url: string }[]): string | undefined {
  const segments = withoutQuery(pageUrl).split("/").slice(0, -1);
  const lastTwo = segments.slice(3).slice(-2);
  // Indexes by letter, date or hash really do repeat short names.
  if (new Set(lastTwo).size < 2 || lastTwo.some((name) => name.length < 3 || isNumber(name))) return undefined;
  const folder = `${segments.join("/")}/`;
  const isLinked = (below: string): boolean => links.some(({ url }) => url.startsWith(below));
  return lastTwo.every((name) => isLinked(`${folder}${name}/`)) ? folder : undefined;
}
