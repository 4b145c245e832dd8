import { SCHEMA_TYPES } from "./schema-types.ts";

let children: Map<string, string[]> | undefined;
const descendants = new Map<string, ReadonlySet<string>>();

function subtypesOf(type: string): ReadonlySet<string> {
  children ??= new Map(
    SCHEMA_TYPES.toLowerCase()
      .split(";")
      .map((entry) => entry.trim().split(/:?\s+/))
      .map(([parent = "", ...direct]) => [parent, direct]),
  );
  const found = new Set(children.get(type));
  // A set's iterator also visits what is added on the way.
  for (const each of found) for (const child of children.get(each) ?? []) found.add(child);
  return found;
}

/** Whether schema.org has one type below another, as NewsArticle is below Article. Both are in lower case. */
export function isSubtype(type: string, broader: string): boolean {
  if (type === "" || broader === "thing") return type !== "";
  if (!descendants.has(broader)) descendants.set(broader, subtypesOf(broader));
  return descendants.get(broader)?.has(type) ?? false;
}
