import { digest } from "../../digest.ts";
import type { Fields } from "../../record.ts";
import type { Settings } from "../options.ts";

/** A longer key is stored as its digest. */
const LONGEST = 200;
/** Begins the id of a row with no key. Other ids are JSON, which never begins so. */
const KEYLESS = "~";

/** JSON stores `NaN` as `null`, and an item must have the same id before and after it is stored. */
const isNull = (value: unknown): boolean =>
  value === undefined || value === null || (typeof value === "number" && !Number.isFinite(value));

const isBlank = (value: unknown): boolean =>
  isNull(value) || value === "" || (Array.isArray(value) && value.length === 0);

/** An item's key as text, or `undefined` if all its key fields are empty. The number 7 and the text "7" are one key. */
export function keyOf(item: Fields, fields: readonly string[]): string | undefined {
  const values = fields.map((name) => item[name]);
  if (values.every(isBlank)) return undefined;
  const text = JSON.stringify(
    values.map((value) => (isBlank(value) ? "" : typeof value === "object" ? value : String(value))),
  );
  return text.length > LONGEST ? JSON.stringify([digest(text)]) : text;
}

/**
 * The fields of an item that are compared, in a fixed order. Its address is not one, so a row that moves is no change.
 * A field that is `null` is the same as one that is absent.
 */
export const comparedIn = (item: Fields, { ignored }: Settings): string[] =>
  Object.keys(item)
    .filter((name) => name !== "url" && !isNull(item[name]) && !ignored.includes(name))
    .sort();

/** The same text for items whose compared fields are equal. */
export const comparedText = (item: Fields, settings: Settings): string =>
  JSON.stringify(comparedIn(item, settings).map((name) => [name, item[name]]));

/** What a row is stored under: its key, or for an item with none, its values. */
export const rowIdOf = (item: Fields, settings: Settings): string =>
  keyOf(item, settings.key) ?? KEYLESS + digest(comparedText(item, settings));

export const isKeyless = (rowId: string): boolean => rowId.startsWith(KEYLESS);
