import type { Target } from "@crawl/core";

type Targets = Iterable<Target> | AsyncIterable<Target>;

/** Start URLs in any iterable, or a function that gives one for each run. */
export type StartUrlSource = Targets | (() => Targets | Promise<Targets>);

export const isIterable = (value: unknown): value is Targets =>
  typeof value === "object" && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value);

/** An array, if they are all there; otherwise what the engine is to read them from. */
export async function openStartUrls(source: StartUrlSource = []): Promise<Targets> {
  const targets = typeof source === "function" ? await source() : source;
  if (!isIterable(targets)) {
    const message = "A spider's startUrls function must give an array, or another iterable or async iterable.";
    throw Object.assign(new Error(message), { code: "CRAWL_BAD_OPTION" });
  }
  return targets instanceof Set ? [...targets] : targets;
}
