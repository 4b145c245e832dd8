import { cssReferences } from "./css.ts";

/** Stored references name their kind by its place here, so new kinds go at the end. */
export const KINDS = [
  "link",
  "frame",
  "canonical",
  "hreflang",
  "related",
  "image",
  "script",
  "stylesheet",
  "media",
  "asset",
] as const;

export type Kind = (typeof KINDS)[number];

/** Whether a reference names a page, as opposed to a part of the page that it is on. */
export const namesPage = (kind: Kind): boolean =>
  isNavigation(kind) || kind === "canonical" || kind === "hreflang" || kind === "related";

/** Whether it takes a visitor to its target. */
export const isNavigation = (kind: Kind): boolean => kind === "link" || kind === "frame";

/** A reference as it is written. */
export interface Written {
  value: string;
  kind: Kind;
  text: string;
}

type Attributes = Record<string, string>;

const SOURCES = new Map<string, [attribute: string, kind: Kind][]>([
  ["area", [["href", "link"]]],
  ["audio", [["src", "media"]]],
  ["body", [["background", "image"]]],
  ["embed", [["src", "media"]]],
  ["frame", [["src", "frame"]]],
  ["iframe", [["src", "frame"]]],
  [
    "image",
    [
      ["href", "image"],
      ["xlink:href", "image"],
    ],
  ],
  ["img", [["src", "image"]]],
  ["object", [["data", "media"]]],
  ["script", [["src", "script"]]],
  ["source", [["src", "media"]]],
  ["track", [["src", "media"]]],
  [
    "use",
    [
      ["href", "image"],
      ["xlink:href", "image"],
    ],
  ],
  [
    "video",
    [
      ["src", "media"],
      ["poster", "image"],
    ],
  ],
]);

/** Other relations, such as `preconnect` and `pingback`, name things that need not answer a GET. */
const RELATIONS: [RegExp, Kind][] = [
  [/ stylesheet /, "stylesheet"],
  [/ canonical /, "canonical"],
  [/[ -]icon(?:-precomposed)? /, "image"],
  [/ modulepreload /, "script"],
  [/ (?:preload|prefetch|manifest) /, "asset"],
  [
    / (?:alternate|amphtml|author|contents|copyright|first|help|home|index|last|license|next|prev|search|up) /,
    "related",
  ],
];

/** HTML's "parse a srcset attribute": a URL runs to white space, so it may hold commas. */
const CANDIDATE = /([^\t\n\f\r ,][^\t\n\f\r ]*)(?:(?<=,)|[^,]*)/g;

export function kindOfLink({ rel = "", hreflang }: Attributes): Kind | undefined {
  const words = ` ${rel.toLowerCase().replace(/\s+/g, " ")} `;
  const kind = RELATIONS.find(([pattern]) => pattern.test(words))?.[1];
  return kind === "related" && hreflang && words.includes(" alternate ") ? "hreflang" : kind;
}

function add(into: Written[], value: string | undefined, kind: Kind | undefined, text = ""): void {
  // Nothing is requested for an empty address, nor for a part of this document, as in <use href="#icon">.
  if (kind && value?.trim() && (namesPage(kind) || !value.startsWith("#"))) into.push({ value, kind, text });
}

function addCandidates(into: Written[], srcset: string | undefined, text?: string): void {
  for (const [, url = ""] of srcset?.matchAll(CANDIDATE) ?? []) add(into, url.replace(/(?<!,),+$/, ""), "image", text);
}

/** Adds what an element other than `<a>` refers to. */
export function addReferences(tag: string, attributes: Attributes, into: Written[]): void {
  if (attributes.style?.includes("(")) for (const found of cssReferences(attributes.style)) into.push(found);
  if (tag === "link") {
    add(into, attributes.href, kindOfLink(attributes), attributes.hreflang);
    addCandidates(into, attributes.imagesrcset);
  } else if (tag === "input" && attributes.type?.toLowerCase() === "image") add(into, attributes.src, "image");
  const sources = SOURCES.get(tag);
  if (!sources) return;
  const text = attributes.alt ?? attributes.title;
  for (const [name, kind] of sources) add(into, attributes[name], kind, text);
  addCandidates(into, attributes.srcset, text);
}
