/** An element's classes that a later build of the site, and its other records, are likely to have too. */
export interface Classes {
  /** Those that say what the element is, such as `price`. */
  meaningful: string[];
  /** Those that say how it looks, such as `col-4`. */
  layout: string[];
  /** All that is written, as lower-case words between spaces: `oldPrice x-y` gives `old price x y`. */
  words: string;
}

const anyOf = (words: string): string => `(?:${words.trim().replace(/\s+/g, "|")})`;

/** Classes that come and go from one record to the next. */
const STATE = new RegExp(
  `^(?:is|has|no|not|with)[-_]|--|(?:^|[-_])${anyOf(`active alt alternate altrow closed cloned collapsed current disabled
    even first instock last lazy lazyload lazyloaded loaded odd open outofstock selected visible`)}(?:[-_]?row)?$`,
  "i",
);
/** The utility classes of CSS frameworks, and words that only describe a box. */
const LAYOUT = new RegExp(
  `^-?${anyOf(`[mp][trblxyse]? [whdgz] g[xy] align animate aspect bg border col cols column d display duration fa fas far
    fab flex float font fs fst fw gap glyphicon grid hover icon inset justify leading lh line-clamp max min object offset
    opacity order-(?=\\d|first|last).* overflow position pull push ring rounded self shadow space text tracking transition
    u uk valign whitespace`)}-|^${anyOf(`absolute block bold border center centered clear clearfix col column columns
    container fixed flex grid group h[1-6] inline inline-block inner italic large left medium muted nowrap outer relative right
    rounded row shadow small truncate underline uppercase wrap wrapper items-(?:center|start|end|baseline|stretch)`)}$`,
);
const BUILT_BY_TOOL = /^(?:css|sc|jsx|jss|svelte|emotion|astro|ng|styled)-|^_/;
/** A CSS module's class is a name and then a hash: `Card_title__x7Yq2`. */
const MODULE = /^([A-Za-z][\w-]*?[A-Za-z]_{2,3})((?=[\w-]*[\dA-Z])[\w-]{5,8})$/;
const CAMEL_CASE = /^[A-Za-z][a-z]+(?:[A-Z][a-z]{2,})*$/;

/** Whether a class, an id or a key was made by a program, and so may change with the next build or record. */
export function isGenerated(name: string): boolean {
  if (name.length > 60 || !/^[A-Za-z][A-Za-z_-]*$/.test(name) || BUILT_BY_TOOL.test(name)) return true;
  const isRandom = (part: string) =>
    part.length >= 5 &&
    part.length <= 8 &&
    (!/[aeiouy]/i.test(part) || (/[a-z][A-Z]/.test(part) && !CAMEL_CASE.test(part)));
  return name.split(/[-_]+/).some(isRandom);
}

/** A name's words, in lower case: `productTitle` and `product-title` both give `product title`. */
export function wordsOf(name: string): string {
  // Nearly all names are like this, and Unicode's classes are slow.
  if (/^[a-z\d_-]*$/.test(name)) return name.replace(/[_-]+/g, " ").trim();
  return name
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
}

function sortClass(name: string): [kind: "meaningful" | "layout" | undefined, name: string] {
  const [, stem, hash = ""] = (name.length <= 80 && MODULE.exec(name)) || [];
  // The stem is kept with its underscores, which is how a selector knows to match it as a prefix.
  if (stem && !CAMEL_CASE.test(hash) && !isGenerated(stem)) return ["meaningful", stem];
  if (STATE.test(name)) return [undefined, name];
  if (LAYOUT.test(name)) return [/^[a-z][\w-]*$/.test(name) ? "layout" : undefined, name];
  return [isGenerated(name) || name.length < 3 ? undefined : "meaningful", name];
}

/** Works its parts out when they are first asked for, which for most of a page's menus is never. */
class LazyClasses implements Classes {
  #names: string[] | undefined;
  #words: string | undefined;
  #sorted: Pick<Classes, "meaningful" | "layout"> | undefined;

  constructor(
    readonly attribute: string,
    readonly known: { words: Map<string, string>; kinds: Map<string, ReturnType<typeof sortClass>> },
  ) {}

  #each<T>(known: Map<string, T>, read: (name: string) => T): T[] {
    this.#names ??= this.attribute.match(/\S+/g)?.slice(0, 40) ?? [];
    return this.#names.map((name) => known.get(name) ?? (known.set(name, read(name)).get(name) as T));
  }

  #sort(): Pick<Classes, "meaningful" | "layout"> {
    if (this.#sorted) return this.#sorted;
    this.#sorted = { meaningful: [], layout: [] };
    for (const [kind, name] of this.#each(this.known.kinds, sortClass)) if (kind) this.#sorted[kind].push(name);
    return this.#sorted;
  }

  get words(): string {
    this.#words ??= this.#each(this.known.words, wordsOf).join(" ");
    return this.#words;
  }

  get meaningful(): string[] {
    return this.#sort().meaningful;
  }

  get layout(): string[] {
    return this.#sort().layout;
  }
}

/** Makes a reader of `class` attributes for one page. Elements with the same attribute share one object. */
export function classReader(): (attribute?: string) => Classes {
  const attributes = new Map<string, Classes>();
  const known = { words: new Map(), kinds: new Map() };
  return (attribute = "") => {
    const found = attributes.get(attribute);
    if (found) return found;
    const classes = new LazyClasses(attribute, known);
    attributes.set(attribute, classes);
    return classes;
  };
}
