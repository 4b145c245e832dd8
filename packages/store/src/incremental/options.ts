import { checkOptions, type VerdictOptions } from "../checks/verdict.ts";
import { digest } from "../digest.ts";

export interface IncrementalOptions {
  /** The field, or fields, that identify an item. Changes are then those of items. Default: they are those of pages. */
  key?: string | readonly string[];
  /** Fields whose changes do not count, such as a clock or a counter. Default: none. */
  ignoreFields?: string | readonly string[];
  /** A page that the server has not been asked about for this long is asked about, whatever its lastmod. Default: 7 days. */
  maxAgeMs?: number;
  /** Any text that describes how items and links are made. When it changes, every page is fetched in full once. Default: `""`. */
  recipe?: string;
  /** Keys of an item that tell how its page was found, not what it says. Default: depth, referrer and lastmod. */
  ignoreKeys?: readonly string[];
  /** The name of an output for the whole current table. The plugin offers it in `provides.tables`. Default: none. */
  snapshot?: string;
  /** Holds a run that looks broken, as the `checks` plugin does for other crawls. A spider sets it. Default: none. */
  checks?: VerdictOptions;
}

/** The options with their defaults, in one spelling. */
export interface Settings {
  key: readonly string[];
  ignoreKeys: readonly string[];
  /** Every field that is left out of comparisons: `ignoreKeys` and `ignoreFields`. */
  ignored: readonly string[];
  /** Whether a page that an older format remembers, without its items, must be fetched to learn them. */
  needsItems: boolean;
  maxAgeMs: number;
  /** A digest of the option. */
  recipe: string;
  checks: VerdictOptions | undefined;
}

function namesIn(option: string, given: string | readonly string[] = []): string[] {
  const names = [given].flat();
  if (names.every((name) => typeof name === "string" && name !== "")) return names;
  throw Object.assign(new Error(`An incremental crawl's ${option} takes the names of fields.`), {
    code: "CRAWL_BAD_OPTION",
  });
}

export function settingsOf(options: IncrementalOptions): Settings {
  const { maxAgeMs = 7 * 86_400_000, recipe = "", ignoreKeys = ["depth", "referrer", "lastmod"], checks } = options;
  if (checks) checkOptions(checks);
  const ignored = [...ignoreKeys, ...namesIn("ignoreFields", options.ignoreFields)];
  const key = namesIn("key", options.key);
  const needsItems = (key[0] ?? options.snapshot ?? checks?.minItems ?? checks?.require) !== undefined;
  return { key, ignoreKeys, ignored, needsItems, maxAgeMs, recipe: digest(recipe), checks };
}
