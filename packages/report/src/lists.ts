import { closeSync, createWriteStream, openSync, writeFileSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import type { Extension, Request } from "@crawl/core";
import { sideFile } from "./side-file.ts";

/** Writes `{ url, reason, from }` for each URL that was skipped or failed, as JSON Lines. A resumed crawl adds to the file. */
export const skippedList = (file: string): Extension =>
  sideFile("skipped-log", file, (path, written, { resumed, logger }) => {
    let descriptor: number | undefined;
    let lines = "";
    // Written before the event loop turns, so a line is on disk before its URL is committed.
    const flush = (): void => {
      try {
        if (descriptor !== undefined) writeFileSync(descriptor, lines);
      } catch (error) {
        logger.warn(`${path} is incomplete: ${(error as Error).message}`);
        descriptor = undefined;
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
          descriptor = openSync(path, resumed ? "a" : "w");
        },
        skip: ({ url, reason, from }) => reason === "duplicate" || note(url, reason, from),
        fail: ({ url, reason, request, counted }) => counted && note(url, reason, request.from),
      },
      afterCrawl: written,
      dispose() {
        flush();
        if (descriptor !== undefined) closeSync(descriptor);
        descriptor = undefined;
      },
    };
  });

/** Writes the run's result as JSON. That happens before the state is cleared, so a failure to write loses no crawl. */
export const statsFile = (file: string): Extension =>
  sideFile("stats-file", file, (path, written) => ({
    afterCrawl(result) {
      writeFileSync(path, `${JSON.stringify(result, null, 2)}\n`);
      written();
    },
  }));

/** A file is tried again through the page that named it, so that the page's items get its path. */
const retryUrlOf = ({ download, meta, from }: Request & { download?: boolean }): string | undefined =>
  download && !meta.sitemap ? from : undefined;

/**
 * Writes `{ url, reason, status, from }` for each failed URL, as JSON Lines, when the run ends. Until then they are in the
 * crawl's state, so each is listed once after any kill.
 */
export const failedList = (file: string): Extension =>
  sideFile("failed-list", file, (path, written, { storage }) => ({
    on: {
      fail: ({ url, reason, request, response, counted }) =>
        counted &&
        storage.set(
          url,
          { url, reason, status: response?.status ?? null, from: request.from ?? null, retryUrl: retryUrlOf(request) },
          request,
        ),
    },
    async afterCrawl() {
      await pipeline(async function* () {
        for await (const [, failure] of storage.entries()) yield `${JSON.stringify(failure)}\n`;
      }, createWriteStream(path));
      written();
    },
  }));
