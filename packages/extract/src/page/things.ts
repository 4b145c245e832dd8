import { plainLine } from "./text.ts";

/** An object of JSON-LD, or an item of microdata or RDFa in the same shape. */
export type Thing = Record<string, unknown>;

export const isThing = (value: unknown): value is Thing =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : value == null ? [] : [value]);

/** The objects in and below `roots`, in the order in which they are written. `inside` says where to go on looking. */
export function thingsIn(roots: unknown, inside: (thing: Thing) => unknown[] = Object.values): Thing[] {
  const things: Thing[] = [];
  const pending = [roots];
  while (pending.length > 0) {
    const value = pending.pop();
    if (isThing(value)) things.push(value);
    const members = isThing(value) ? inside(value) : listOf(value);
    for (let at = members.length - 1; at >= 0; at--) if (typeof members[at] === "object") pending.push(members[at]);
  }
  return things;
}

/** Whether one of a thing's types, without its vocabulary, matches. */
export const hasType = (thing: Thing, pattern: RegExp): boolean =>
  listOf(thing["@type"]).some(
    (type) => typeof type === "string" && pattern.test(/\w*/y.exec(shortName(type))?.[0] ?? ""),
  );

/** `https://schema.org/InStock` and `schema:InStock` give `InStock`. */
export const shortName = (name: string): string => name.trim().split(/[/:#]/).findLast(Boolean) ?? "";

/** A property's first value as text. For a thing, such as a brand, that is its name. */
export function textOf(value: unknown): string | undefined {
  const [first] = listOf(value);
  const [inner] = isThing(first) ? listOf(first["@value"] ?? first.name) : [first];
  return typeof inner === "string" || typeof inner === "number" ? plainLine(String(inner)) : undefined;
}

/** A page's structured data. */
export class Things {
  /** What the page describes, without what those things only mention. */
  readonly described: Thing[];
  readonly all: Thing[];
  readonly #byId = new Map<unknown, Thing>();

  constructor(readonly roots: Thing[]) {
    this.described = thingsIn(roots, (thing) => [thing["@graph"], thing.mainEntity, thing.object]);
    this.all = thingsIn(roots);
    for (const thing of this.all) if ("@id" in thing && !isReference(thing)) this.#byId.set(thing["@id"], thing);
  }

  /** A property's values, with each bare `{ "@id": … }` replaced by the thing that it stands for. */
  valuesOf(thing: Thing | undefined, key: string): unknown[] {
    return listOf(thing?.[key])
      .flat()
      .map((value) => (isThing(value) && isReference(value) ? (this.#byId.get(value["@id"]) ?? value) : value));
  }

  /** The addresses in a property that holds URLs or ImageObjects. */
  imagesOf(thing: Thing | undefined, key = "image"): (string | undefined)[] {
    return this.valuesOf(thing, key).map((image) => {
      const [address] = listOf(isThing(image) ? (image.contentUrl ?? image.url) : image);
      return typeof address === "string" ? address : undefined;
    });
  }
}

const isReference = (thing: Thing): boolean =>
  "@id" in thing && Object.keys(thing).every((key) => key === "@id" || key === "@type");
