import type { Request, Storage } from "@crawl/core";
import type { Look } from "./signs.ts";

/** What comparing has shown for pages that have the same pattern, look and empty fields. */
export interface Lesson {
  /** How often rendering changed the result. */
  differed: number;
  /** How often it has not, since it last did. */
  same: number;
  /** Pages since the last comparison. */
  unchecked: number;
}

/** The lessons of pages that look alike, by the fields that came out empty. */
export type Group = Record<string, Lesson>;

/** A site's groups, by URL pattern and then by handler and look. */
type Patterns = Record<string, Record<string, Group>>;

const FORMAT = 1;
const MAX_SITES_IN_MEMORY = 1000;
/** Past these, a site's pages share coarser lessons, so that the number of trial renders is bounded. */
const MAX_PATTERNS = 30;
const MAX_GROUPS = 6;
const MAX_LESSONS = 6;
const LANGUAGE = /^[a-z]{2}(?:[-_][a-z]{2})?$/i;

/** Each difference must be followed by ten more equal results before the browser is given up. */
export const needsBrowser = ({ differed, same }: Lesson): boolean => same < 10 * Math.min(differed, 10);

/** Such as `/docs/*` or `/en/blog/*?`. It keeps the first folder, after any language, and the depth of the path. */
export function patternOf(url: string): string {
  const { pathname, search } = new URL(url);
  const segments = pathname.split("/").filter(Boolean).slice(0, 4);
  const named = Math.min(segments.length - 1, LANGUAGE.test(segments[0] ?? "") ? 2 : 1);
  const parts = segments.map((segment, index) => (index < named && !/\d\d/.test(segment) ? segment.slice(0, 40) : "*"));
  return `/${parts.join("/")}${search && "?*"}`;
}

/** Gives the key itself if the table has it or has room for it. */
const keyWithin = (table: object, room: number, key: string, coarser: string): string =>
  Object.hasOwn(table, key) || Object.keys(table).length < room ? key : coarser;

export function lessonIn(group: Group, emptyFields: readonly string[]): Lesson {
  const key = keyWithin(group, MAX_LESSONS, JSON.stringify(emptyFields), emptyFields.length > 0 ? "some" : "[]");
  group[key] ??= { differed: 0, same: 0, unchecked: 0 };
  return group[key];
}

/** What has been learned of one origin. */
export class Site {
  /** Whether any of its pages has needed the browser. */
  isScripted: boolean;
  readonly #patterns: Patterns;
  readonly save: () => void;

  constructor(patterns: Patterns, store: (patterns: Patterns) => void) {
    this.#patterns = patterns;
    this.save = () => store(patterns);
    const groups = Object.values(patterns).flatMap((looks) => Object.values(looks));
    this.isScripted = groups.some((group) => Object.values(group).some(needsBrowser));
  }

  groupOf({ url, handler = "parse" }: Request, { kind, scripts }: Look): { pattern: string; group: Group } {
    const own = patternOf(url);
    const pattern = keyWithin(this.#patterns, MAX_PATTERNS, own, own.replace(/[^/?]+/g, "*"));
    this.#patterns[pattern] ??= {};
    const groups = this.#patterns[pattern];
    const key = keyWithin(groups, MAX_GROUPS, `${handler} ${kind} ${scripts}`, `${handler} ${kind}`);
    groups[key] ??= {};
    return { pattern, group: groups[key] };
  }
}

/** The sites of a crawl, kept for later crawls with the same state. */
export class Sites {
  readonly #storage: Storage;
  readonly #loaded = new Map<string, Promise<Site>>();

  constructor(storage: Storage) {
    this.#storage = storage;
  }

  of(url: string): Promise<Site> {
    const { origin } = new URL(url);
    const site = this.#loaded.get(origin) ?? this.#load(`auto ${origin}`);
    this.#loaded.delete(origin);
    this.#loaded.set(origin, site);
    if (this.#loaded.size > MAX_SITES_IN_MEMORY) this.#loaded.delete(this.#loaded.keys().next().value as string);
    return site;
  }

  /** Lessons in another format are learned anew. */
  async #load(key: string): Promise<Site> {
    const stored = await this.#storage.get<{ format: number; patterns: Patterns }>(key);
    const store = (patterns: Patterns): void => this.#storage.set(key, { format: FORMAT, patterns });
    return new Site(stored?.format === FORMAT ? stored.patterns : {}, store);
  }
}
