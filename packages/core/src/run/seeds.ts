import { unescape as percentDecode } from "node:querystring";
import type { Events } from "../contract/plugin.ts";
import type { RequestInit, StartUrls, Target } from "../contract/request.ts";
import { crawlError } from "../errors.ts";
import { withoutCredentials } from "../url.ts";
import { initOf, resolve } from "./requests.ts";

/** A URL that the user named. */
export interface Seed {
  /** Its URL has no user name or password, so none reaches an item, a log or the state. */
  init: RequestInit;
  event: Events["seed"];
  /** Puts the user name and password back into a text that has the URL's origin. */
  restore: (text: string) => string;
}

export function seedOf(target: Target): Seed {
  const init = initOf(target);
  const url = init.url.includes("@") ? URL.parse(init.url) : null;
  if (!url?.username && !url?.password) return { init, event: { url: init.url }, restore: String };
  const credentials = { username: percentDecode(url.username), password: percentDecode(url.password) };
  const bare = withoutCredentials(url.href);
  const root = new URL("/", url).href;
  return {
    init: { ...init, url: bare },
    event: { url: bare, credentials },
    restore: (text) => text.replace(`${url.origin}/`, () => root),
  };
}

export function checkedSeedOf(target: Target): Seed {
  const seed = seedOf(target);
  const href = resolve(seed.init.url);
  if (typeof href === "string") return { ...seed, event: { ...seed.event, url: href } };
  const shown = withoutCredentials(seed.init.url);
  throw crawlError("CRAWL_BAD_URL", `Cannot start from "${shown}": it is not an absolute http or https URL.`);
}

/** Separates start URLs that are given as a list from those that must be read one by one. */
export function splitStartUrls(given: StartUrls): {
  listed: Seed[];
  stream?: Iterable<Target> | AsyncIterable<Target>;
} {
  if (Array.isArray(given) || given instanceof Set) return { listed: [...given].map(checkedSeedOf) };
  const isStream = typeof given === "object" && given && (Symbol.iterator in given || Symbol.asyncIterator in given);
  return isStream ? { listed: [], stream: given } : { listed: [checkedSeedOf(given as Target)] };
}
