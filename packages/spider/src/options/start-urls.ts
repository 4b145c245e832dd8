import type { Target } from "@crawl/core";
import { optionError } from "./option-error.ts";

type Targets = Iterable<Target> | AsyncIterable<Target>;

/** Start URLs in any iterable, or a function that gives one for each run. */
export type StartUrlSource = Targets | (() => Targets | Promise<Targets>);

export const isIterable = (value: unknown): value is Targets =>
  typeof value === "object" && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value);

/**
 * Returns the start URLs as an array if they were given as an array or a set, and otherwise as an iterable to read
 * from.
 */
export async function openStartUrls(source: StartUrlSource = []): Promise<Targets> {
  const targets = typeof source === "function" ? await source() : source;
  if (!isIterable(targets)) {
    throw optionError("A spider's startUrls function must give an array, or another iterable or async iterable.");
  }
  return targets instanceof Set ? [...targets] : targets;
}
