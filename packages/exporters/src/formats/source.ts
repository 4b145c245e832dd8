/** The items, as pieces of JSON Lines. It may be read more than once. */
export type Source = () => AsyncIterable<string>;

/** Turns JSON Lines into a file's content. `scratch` is a path that it may use meanwhile. */
export interface Format {
  (source: Source, tools: { scratch: string; warn: (message: string) => void }): AsyncIterable<string | Uint8Array>;
  /** Loads its library, so that a missing one is found before the crawl and not after it. */
  load?: () => Promise<unknown>;
  /** The suffixes of files that must be deleted when the output is replaced, such as SQLite's `-wal`. */
  companions?: readonly string[];
}

/** Each piece of a source ends in a line feed. */
export const linesOf = (piece: string): string[] => piece.slice(0, -1).split("\n");

export async function* batchesOf(source: Source): AsyncGenerator<unknown[]> {
  for await (const piece of source()) yield linesOf(piece).map((line): unknown => JSON.parse(line));
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const recordOf = (item: unknown): Record<string, unknown> => (isRecord(item) ? item : { value: item });
