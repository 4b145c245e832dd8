export type Fields = Record<string, unknown>;

/** An item as an object. One that is none, such as a string, is its `value`. */
export const asRecord = (item: unknown): Fields =>
  typeof item === "object" && item !== null ? (item as Fields) : { value: item };
