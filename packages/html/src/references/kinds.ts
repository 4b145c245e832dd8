/**
 * What a reference is for. A `preview` is the image or video that is shown where the page is shared, and a `form` is
 * the action of a form that is sent with GET. Stored audits name a kind by its place here, so new kinds go at the end.
 */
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
  "preview",
  "form",
] as const;

export type Kind = (typeof KINDS)[number];

/** Whether a reference takes a visitor to its target. */
export const isNavigation = (kind: Kind): boolean => kind === "link" || kind === "frame";

/** Whether a reference names a page, as opposed to a part of the page that it is on. */
export const namesPage = (kind: Kind): boolean =>
  isNavigation(kind) || kind === "canonical" || kind === "hreflang" || kind === "related" || kind === "form";

/** A reference as it is written. Its strings may be slices of the page, so keep only what is made from them. */
export interface Reference {
  /** The address, unescaped but not resolved. */
  value: string;
  kind: Kind;
  /** The element's `alt`, `title` or `hreflang`, or `""`. */
  text: string;
}

/** A reference with its offsets in the stylesheet or the attribute's value that holds it. */
export interface Located extends Reference {
  attribute: string;
  start: number;
  end: number;
}

/** Other relations, such as `preconnect` and `pingback`, name things that need not answer a GET. */
const RELATIONS: [RegExp, Kind][] = [
  [/ stylesheet /, "stylesheet"],
  [/ canonical /, "canonical"],
  [/[ -]icon(?:-precomposed)? /, "image"],
  [/ modulepreload /, "script"],
  [/ (?:preload|prefetch|manifest) /, "asset"],
  [/ image_src /, "preview"],
  [
    / (?:alternate|amphtml|author|contents|copyright|first|help|home|index|last|license|next|prev|search|up) /,
    "related",
  ],
];

/** The kind of a `<link>`, or of an entry in a `Link` header. */
export function kindOfLink({ rel = "", hreflang }: Record<string, string>): Kind | undefined {
  const words = ` ${rel.toLowerCase().replace(/\s+/g, " ")} `;
  const kind = RELATIONS.find(([pattern]) => pattern.test(words))?.[1];
  return kind === "related" && hreflang && words.includes(" alternate ") ? "hreflang" : kind;
}
