import type { Slot } from "../../parse/outline.ts";
import type { Tree } from "../../parse/tree.ts";

/** What a page says about itself, besides what it shows. */
export interface PageFacts {
  url: string;
  title: string;
  /** What it claims to be: JSON-LD types as they are written, and an Open Graph type as `og:article`. */
  types: Set<string>;
  /** Whether it has a time of publication in its metadata, and whether it shows any time. */
  isPublished: boolean;
  showsTime: boolean;
}

const JSON_LD_TYPE = /"@type"\s*:[\s[]*"(\w+)"/g;

export function factsOf(tree: Tree, url = ""): PageFacts {
  const facts: PageFacts = { url, title: "", types: new Set(), isPublished: false, showsTime: false };
  const tagHas = ({ start, end }: Slot, text: string) => tree.markup.slice(start, end).includes(text);
  const contentOf = ({ index, last }: Slot) => (last > index ? tree.data(tree.at(index + 1) as Slot) : "");
  for (let index = 1, last = tree.lastIn(tree.at(0) as Slot); index <= last; index++) {
    const slot = tree.at(index) as Slot;
    const name = slot.tag?.name;
    if (name === undefined) continue;
    if (name === "svg") index = slot.last;
    else if (name === "title") facts.title ||= contentOf(slot);
    else if (name === "time") facts.showsTime = true;
    else if (name === "meta") {
      if (tagHas(slot, "og:type")) facts.types.add(`og:${tree.element(slot).attribs.content}`);
      facts.isPublished ||= tagHas(slot, "article:published_time");
    } else if (name === "script" && tagHas(slot, "ld+json")) {
      for (const [, type = ""] of contentOf(slot).matchAll(JSON_LD_TYPE)) facts.types.add(type);
    }
  }
  return facts;
}
