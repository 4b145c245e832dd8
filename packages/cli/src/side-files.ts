import { closeSync, createWriteStream, mkdirSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Extension, Request, Result } from "@crawl/core";
import { messageOf, usageError } from "./usage-error.ts";

export function checkDistinct(paths: string[]): void {
  const resolved = paths.map((path) => resolve(path));
  const twice = resolved.find((path, index) => resolved.indexOf(path) < index);
  if (twice) throw usageError(`${twice} is named as an output twice.`);
}

/** Makes a file's folder and proves that the file can be written, changing nothing that is there. */
export function checkWritable(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const existed = statSync(path, { throwIfNoEntry: false });
    closeSync(openSync(path, "a"));
    if (!existed) rmSync(path);
  } catch (error) {
    throw new Error(`Cannot write ${path}: ${messageOf(error)}`);
  }
}

/** Writes a line for each URL that was skipped or failed. A resumed crawl adds to the file. */
export function skippedLog(path: string): Extension {
  return {
    name: "skipped-log",
    setup({ resumed, logger }) {
      let file: number | undefined;
      let lines = "";
      // Written before the event loop turns, so a line is on disk before its URL is committed.
      const flush = (): void => {
        try {
          if (file !== undefined) writeFileSync(file, lines);
        } catch (error) {
          logger.warn(`${path} is incomplete: ${messageOf(error)}`);
          file = undefined;
        }
        lines = "";
      };
      const note = (url: string, reason: string, from: string | undefined): void => {
        if (!lines) queueMicrotask(flush);
        lines += `${JSON.stringify({ url, reason, from: from ?? null })}\n`;
      };
      return {
        on: {
          start() {
            file = openSync(path, resumed ? "a" : "w");
          },
          skip: ({ url, reason, from }) => reason === "duplicate" || note(url, reason, from),
          fail: ({ url, reason, request, counted }) => counted && note(url, reason, request.from),
        },
        dispose() {
          flush();
          if (file !== undefined) closeSync(file);
          file = undefined;
        },
      };
    },
  };
}

export const writeStats = (path: string, result: Result): void =>
  writeFileSync(path, `${JSON.stringify(result, null, 2)}\n`);

/** Writes the result before the state is cleared, so that a failure to do so loses no crawl. */
export const statsFile = (path: string): Extension => ({
  name: "stats-file",
  setup: () => ({ afterCrawl: (result) => writeStats(path, result) }),
});

/** A file is tried again through the page that named it, so that the page's items get its path. */
const retryUrlOf = ({ download, meta, from }: Request): string | undefined =>
  download && !meta.sitemap ? from : undefined;

/** Lists the failed URLs at the end. Until then they are in the crawl's state, so each is there once after any kill. */
export const failedList = (path: string): Extension => ({
  name: "failed-list",
  setup: ({ storage }) => ({
    on: {
      fail: ({ url, reason, request, response, counted }) =>
        counted &&
        storage.set(
          url,
          { url, reason, status: response?.status ?? null, from: request.from ?? null, retryUrl: retryUrlOf(request) },
          request,
        ),
    },
    afterCrawl: () =>
      pipeline(async function* () {
        for await (const [, failure] of storage.entries()) yield `${JSON.stringify(failure)}\n`;
      }, createWriteStream(path)),
  }),
});
