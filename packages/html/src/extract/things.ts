import { isSubtype } from "./subtypes.ts";

/** An object of structured data. */
export type Thing = Record<string, unknown>;

export const isObject = (value: unknown): value is Thing => typeof value === "object" && value !== null;

/** The objects in and below `roots`, in the order in which they are written. `inside` says where to go on looking. */
export function* thingsIn(roots: unknown[], inside: (thing: Thing) => unknown = Object.values): Generator<Thing> {
  const pending: unknown[] = [roots];
  while (pending.length > 0) {
    const value = pending.pop();
    if (Array.isArray(value)) for (const member of value.toReversed()) pending.push(member);
    else if (isObject(value)) {
      yield value;
      pending.push(inside(value));
    }
  }
}

/** `Product`, `schema:Product` and `https://schema.org/Product` are one type. */
export const withoutVocabulary = (name: string): string =>
  name.trim().replace(/^(?:https?:\/\/(?:www\.)?schema\.org\/|schema:)/i, "");

const shortName = (type: unknown): string => (typeof type === "string" ? withoutVocabulary(type).toLowerCase() : "");

/** The things of these types, and then those of their subtypes. */
function fitting(things: Iterable<Thing>, wanted: string[]): Thing[] {
  const [exact, narrower]: [Thing[], Thing[]] = [[], []];
  for (const thing of things) {
    const types = [thing["@type"]].flat().map(shortName);
    if (types.some((type) => wanted.includes(type))) exact.push(thing);
    else if (types.some((type) => wanted.some((broader) => isSubtype(type, broader)))) narrower.push(thing);
  }
  return exact.concat(narrower);
}

/** What the page describes comes first: a related product, deep inside another, counts only if there is no other. */
export function ofType(blocks: Thing[], types: string | readonly string[]): Thing[] {
  const wanted = [types].flat().map(shortName);
  const described = fitting(
    thingsIn(blocks, (thing) => [thing["@graph"], thing.mainEntity, thing.hasVariant]),
    wanted,
  );
  return described.length > 0 ? described : fitting(thingsIn(blocks), wanted);
}
