import { wordsOf } from "./classes.ts";
import type { Box } from "./outline.ts";
import type { Part } from "./parts.ts";

/** A job adds these keys to its items. */
const RESERVED = ["url", "change", "before"];

/** Words in a class that say nothing about which value it holds. */
const FILLER = new Set(
  `base black block body bottom box card cell col collapse color column columns container content dark data default details el
  element entry field fields footer gray grey grid group header holder info inner item items js large light link list listing loop main
  module node normal outer post primary product products result row secondary section small teaser text tile top txt ui unstyled
  value view views white wrap wrapper`.split(/\s+/),
);

/** Makes a function that gives each name back, with a number after it if it is taken. */
export function uniqueKeys(taken: string[] = []): (name: string) => string {
  const used = new Set([...RESERVED, ...taken]);
  const counts = new Map<string, number>();
  return (name) => {
    let key = name;
    while (used.has(key)) {
      counts.set(name, (counts.get(name) ?? 1) + 1);
      key = `${name}${/^[a-z]\w*[a-z]$/.test(name) ? "" : " "}${counts.get(name)}`;
    }
    used.add(key);
    return key;
  };
}

export function camelCase(words: string[]): string {
  return words.map((word, at) => (at === 0 ? word : word.charAt(0).toUpperCase() + word.slice(1))).join("");
}

/** `product-card__vendor-name` gives `vendorName`. */
function nameInClass(name: string): string {
  const own =
    name
      .replace(/_+$/, "")
      .split(/__|(?<=^[A-Z]\w*)_/)
      .at(-1) ?? "";
  return camelCase(
    wordsOf(own)
      .split(" ")
      .filter((word) => !FILLER.has(word) && word.length > 1)
      .slice(-3),
  );
}

/** Makes a function that names a value by its label, or else by the nearest markup around it that says what it is. */
export function partNamer(): (part: Part, head: Box) => string {
  const known = new Map<string[], string>();
  function nameOf({ tag, element: { attribs }, classes: { meaningful } }: Box): string | undefined {
    const stated = attribs.itemprop ?? (tag === "td" ? attribs["data-label"] : undefined);
    if (stated?.trim()) return stated.trim().slice(0, 60);
    if (attribs.rel && /^(?:author|tag|category)\b/.test(attribs.rel)) return attribs.rel.split(" ")[0];
    if (!known.has(meaningful)) known.set(meaningful, meaningful.map(nameInClass).find(Boolean) ?? "");
    const tested = attribs["data-testid"];
    return known.get(meaningful) || (tested && !/\d/.test(tested) ? nameInClass(tested) : undefined);
  }
  return ({ box, label }, head) => {
    if (label) return label;
    for (let at: Box | undefined = box; at && at !== head && at.index > head.index; at = at.parent) {
      const name = nameOf(at);
      if (name) return name;
    }
    return box.tag === "time" ? "time" : /^h\d$/.test(box.tag) ? "subtitle" : "text";
  };
}
