import type { Source } from "@crawl/html";
import { type LinkScanner, linkScanner } from "@crawl/html/links";
import { type Address, addressReader } from "./address.ts";
import type { Settings } from "./options.ts";

/** A link that is resolved but not yet filtered. */
export interface Candidate {
  url: Address;
  text: string;
  nofollow: boolean;
}

type Attributes = Record<string, string>;
type Value = string | null | undefined;

export type Finder = (source: Source) => readonly Candidate[];

const SPACE = "\t\n\f\r ";
// A hidden property, since what a WeakMap holds outlives V8's quick collections, and is copied by each.
const SCANS = Symbol("scans");

/** Unlike `trim`, it keeps a no-break space, as a browser does. */
function stripped(value: string): string {
  let start = 0;
  let end = value.length;
  while (start < end && SPACE.includes(value.charAt(start))) start++;
  while (start < end && SPACE.includes(value.charAt(end - 1))) end--;
  return value.slice(start, end);
}

function nameFilter(allowed: string[], denied: string[] = []): (name: string) => boolean {
  const lower = (names: string[]) => new Set(names.map((name) => name.toLowerCase()));
  const [yes, no] = [lower(allowed), lower(denied)];
  const all = yes.has("*");
  if (no.has("*")) return () => false;
  return (written) => {
    const name = written.toLowerCase();
    return (all || yes.has(name)) && !no.has(name);
  };
}

/** Lets extractors that differ only in their filters share one scan of a page, and one parse of each URL. */
function shared(key: string, find: Finder): Finder {
  return (source) => {
    const { url, body, headers } = source;
    let entry = (source as { [SCANS]?: Source & { found: Map<string, readonly Candidate[]> } })[SCANS];
    if (!entry || entry.url !== url || entry.body !== body || entry.headers !== headers) {
      entry = { url, body, headers, found: new Map() };
      Reflect.defineProperty(source, SCANS, { value: entry, configurable: true });
    }
    const candidates = entry.found.get(key) ?? find(source);
    entry.found.set(key, candidates);
    return candidates;
  };
}

/** Compiles the options that say where links are and how their values are read. */
export function candidateFinder(settings: Settings): Finder {
  const { tags = ["a", "area"], attrs = ["href"], denyTags, denyAttrs, processValue, strip = true } = settings;
  const { restrictCss: css, restrictXpaths: xpaths } = settings;
  const wantsTag = nameFilter(tags, denyTags);
  const wantsAttribute = nameFilter(attrs, denyAttrs);
  const scan = linkScanner({
    tags: wantsTag,
    wants: (_, attributes) => Object.keys(attributes).some(wantsAttribute),
    css,
    xpaths,
  });

  function valuesOf(attributes: Attributes): Value[] {
    const values = Object.keys(attributes)
      .filter(wantsAttribute)
      .map((name) => attributes[name] as string);
    return processValue ? values.map((value) => processValue(strip ? stripped(value) : value)) : values;
  }
  const find = finderOf(scan, valuesOf);
  return processValue ? find : shared(JSON.stringify([tags, attrs, denyTags, denyAttrs, css, xpaths]), find);
}

/** Resolves the values that `valuesOf` reads from each element of a scan. */
export function finderOf(scan: LinkScanner, valuesOf: (attributes: Attributes) => Value[]): Finder {
  return (source) => {
    if (!URL.canParse(source.url ?? "")) {
      throw new TypeError(`Cannot resolve links against "${source.url}": pass { url, body } with an absolute URL`);
    }
    const { elements, resolve } = scan(source);
    const addressOf = addressReader(resolve, /^file:/i.test(source.url ?? ""));
    const candidates: Candidate[] = [];
    for (const { attributes, text } of elements) {
      const nofollow = attributes.rel !== undefined && /(^|[\s,])nofollow($|[\s,])/i.test(attributes.rel);
      for (const value of valuesOf(attributes)) {
        const url = value === undefined || value === null ? undefined : addressOf(value);
        if (url) candidates.push({ url, text, nofollow });
      }
    }
    return candidates;
  };
}
