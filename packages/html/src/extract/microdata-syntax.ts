import type { Attributes } from "../parse/tags.ts";

/** The attributes by which one kind of markup writes items. */
export interface ItemSyntax {
  /** Marks an element as an item. */
  scope: string;
  type: string;
  id: string;
  property: string;
  /** Lists the ids of more elements that hold an item's properties. */
  references?: string;
  /** Found in the markup of every page that has such an item. */
  sign: RegExp;
  /** The attribute that holds a property's URL, if the element's value is one. */
  urlAttribute: (tag: string, attributes: Attributes) => string | undefined;
}

/** HTML Standard, "Microdata", "Values". */
const URL_ATTRIBUTES = new Map([
  ...["audio", "embed", "iframe", "img", "source", "track", "video"].map((tag) => [tag, "src"] as const),
  ...["a", "area", "link"].map((tag) => [tag, "href"] as const),
  ["object", "data"],
]);

/** The attribute that holds an element's value for machines, if it is no URL. */
export const VALUE_ATTRIBUTES: ReadonlyMap<string, string> = new Map([
  ["data", "value"],
  ["meter", "value"],
  ["time", "datetime"],
]);

export const SYNTAXES: readonly ItemSyntax[] = [
  {
    scope: "itemscope",
    type: "itemtype",
    id: "itemid",
    property: "itemprop",
    references: "itemref",
    sign: /itemscope/i,
    urlAttribute: (tag) => URL_ATTRIBUTES.get(tag),
  },
  // RDFa Lite.
  {
    scope: "typeof",
    type: "typeof",
    id: "resource",
    property: "property",
    sign: /typeof\s*=/i,
    urlAttribute: (_, attributes) => ["resource", "href", "src"].find((name) => name in attributes),
  },
];
