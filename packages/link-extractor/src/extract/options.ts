import { inspect, types } from "node:util";

type Many<T> = T | Iterable<T>;

/** Which links to extract. A pattern is a RegExp, or a string read as one, and may match anywhere. */
export interface LinkExtractorOptions {
  /** Patterns, one of which the absolute URL must match. Default: any URL. */
  allow?: Many<string | RegExp>;
  /** Patterns that exclude a URL, even an allowed one. Default: none. */
  deny?: Many<string | RegExp>;
  /** Domains, with their subdomains, that links must be on. A port narrows one to that port. Default: any. */
  allowDomains?: Many<string>;
  /** Domains, with their subdomains, to exclude. Default: none. */
  denyDomains?: Many<string>;
  /** File extensions to exclude, in any letter case. Default: `IGNORED_EXTENSIONS`. */
  denyExtensions?: Many<string>;
  /** CSS selectors of the regions to look in. Default: the whole page. */
  restrictCss?: Many<string>;
  /** XPath expressions of the regions to look in, besides those of `restrictCss`. Default: the whole page. */
  restrictXpaths?: Many<string>;
  /** Patterns, one of which the link's text must match. Default: any text. */
  restrictText?: Many<string | RegExp>;
  /** The elements to read, or `"*"` for all. Default: `a` and `area`. */
  tags?: Many<string>;
  /** The attributes to read, or `"*"` for all. Default: `href`. */
  attrs?: Many<string>;
  /** Elements to leave out of `tags`. Default: none. */
  denyTags?: Many<string>;
  /** Attributes to leave out of `attrs`. Default: none. */
  denyAttrs?: Many<string>;
  /** Sorts the query, normalises percent-encoding and drops the fragment. Default: false. */
  canonicalize?: boolean;
  /** Keeps only the first link to each URL. Fragments tell URLs apart. Default: true. */
  unique?: boolean;
  /** Rewrites an attribute's value before it is resolved, or drops it by returning nothing. Default: none. */
  processValue?: (value: string) => string | null | undefined;
  /** Trims white space from a value before `processValue` gets it. Default: true. */
  strip?: boolean;
}

const KINDS = {
  allow: "patterns",
  deny: "patterns",
  allowDomains: "strings",
  denyDomains: "strings",
  denyExtensions: "strings",
  restrictCss: "strings",
  restrictXpaths: "strings",
  restrictText: "patterns",
  tags: "strings",
  attrs: "strings",
  denyTags: "strings",
  denyAttrs: "strings",
  canonicalize: "boolean",
  unique: "boolean",
  processValue: "function",
  strip: "boolean",
} as const satisfies Record<keyof LinkExtractorOptions, string>;

/** Options that were checked, with each one-or-many value as an array. */
export type Settings = {
  [Name in keyof typeof KINDS]?: (typeof KINDS)[Name] extends "patterns"
    ? RegExp[]
    : (typeof KINDS)[Name] extends "strings"
      ? string[]
      : LinkExtractorOptions[Name];
};

function toPattern(name: string, value: unknown): RegExp {
  // With g or y, a RegExp would start each search where the last one ended.
  if (types.isRegExp(value)) return new RegExp(value.source, value.flags.replace(/[gy]/g, ""));
  if (typeof value !== "string") throw wrongType(name, "strings or RegExps", value);
  try {
    return new RegExp(value);
  } catch (cause) {
    throw new SyntaxError(`LinkExtractor's ${name} has a bad pattern: ${(cause as Error).message}`, { cause });
  }
}

function wrongType(name: string, wanted: string, value: unknown): TypeError {
  return new TypeError(`LinkExtractor's ${name} takes ${wanted}, not ${inspect(value)}`);
}

function toSetting(name: keyof typeof KINDS, value: unknown): unknown {
  const kind = KINDS[name];
  if (kind === "boolean" || kind === "function") {
    if (typeof value !== kind) throw wrongType(name, `a ${kind}`, value);
    return value;
  }
  const many = typeof value === "object" && Symbol.iterator in Object(value);
  return (many ? [...(value as Iterable<unknown>)] : [value]).map((one) => {
    if (kind === "patterns") return toPattern(name, one);
    if (typeof one !== "string") throw wrongType(name, "strings", one);
    return one;
  });
}

/** Checks every option's name and type. */
export function toSettings(options: LinkExtractorOptions): Settings {
  if (typeof options !== "object" || options === null || Array.isArray(options) || types.isRegExp(options)) {
    throw wrongType("constructor", "an object of options, such as { allow: /pattern/ }", options);
  }
  const settings: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(KINDS, name)) {
      throw new TypeError(`LinkExtractor has no option "${name}". Its options are ${Object.keys(KINDS).join(", ")}`);
    }
    if (value !== undefined && value !== null) settings[name] = toSetting(name as keyof typeof KINDS, value);
  }
  return settings;
}
