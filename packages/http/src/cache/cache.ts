import { createHash } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Context, Extension, Request, Response } from "@crawl/core";
import { Budget } from "../budget.ts";
import { isCodedArchive, isUnwanted, MAX_BYTES } from "../transport/body.ts";
import { type Entry, EntryWriter, readEntry } from "./entry.ts";
import { checkExists, missing, pagesIn } from "./offline.ts";

/** Replays what an earlier run fetched, for developing a spider. Entries never expire: delete the folder. */
export function cache(dir: string, options: { maxBytes?: number; offline?: boolean }): Extension {
  const { maxBytes: usualMaxBytes = MAX_BYTES, offline = false } = options;
  return {
    name: "cache",
    stage: "cache",
    provides: offline ? { storedPages: { cache: () => pagesIn(dir) } } : undefined,
    async setup(context) {
      await (offline ? checkExists(dir) : mkdir(dir, { recursive: true }));
      const budget = new Budget();
      return {
        on: { done: ({ request }) => budget.free(request) },
        async fetch(request, next) {
          if (request.cache === false) return offline ? missing(request) : next(request);
          const path = join(dir, nameOf(request, context));
          const maxBytes = request.maxBytes ?? usualMaxBytes;
          // A retry means that the last answer was no good, though its status may have been.
          const entry = request.retried ? undefined : await readEntry(path);
          if (entry && serves(entry, request, maxBytes)) return replay(entry, request, maxBytes, budget);
          if (offline) return missing(request);

          const response = await next(request);
          if (!("status" in response) || !isWorthKeeping(request, response)) return response;
          const { url, status, headers, hop, body, stream } = response;
          const isRead = stream !== undefined && status < 300;
          const partial = !isRead && body.length === 0 && isUnwanted(request, response);
          // Nobody reads the stream of an error, so nothing of it is kept.
          const limit = stream && !isRead ? 0 : request.truncate ? maxBytes : undefined;
          const write = (): EntryWriter =>
            new EntryWriter(
              path,
              { url, status, headers, hop, partial, limit, keepArchive: request.keepArchive },
              (error) => context.logger.warn(`${url} was not cached: ${error.message}`),
            );
          if (isRead) return { ...response, stream: { ...stream, [Symbol.asyncIterator]: () => tee(stream, write()) } };
          const writer = write();
          await writer.write(body);
          await writer.end(true);
          return response;
        },
      };
    },
  };
}

/** Whether the entry holds all that the server would give this request. If it is too large, the server's will fail. */
function serves(entry: Entry, request: Request, maxBytes: number): boolean {
  const { partial, limit, bytes, headers, status } = entry;
  if (partial) return isUnwanted(request, entry);
  if (!entry.keepArchive !== !request.keepArchive && isCodedArchive(request, headers)) return false;
  if (status >= 300 && bytes === 0 && limit !== 0) return true;
  if (limit === 0) return request.stream === true;
  if (request.truncate && bytes >= maxBytes) return true;
  // An older entry has no `limit`, but may show that it was cut by being shorter than the server declared.
  const isAsSent = !headers["content-encoding"] && request.method !== "HEAD" && !renderingOf(request);
  const isCut = bytes >= (limit ?? Infinity) || (isAsSent && bytes < Number(headers["content-length"]));
  return !isCut && bytes <= maxBytes;
}

async function replay(entry: Entry, request: Request, maxBytes: number, budget: Budget): Promise<Response> {
  const head = { url: request.url, status: entry.status, headers: entry.headers, ...(entry.hop && { hop: entry.hop }) };
  if (request.stream) {
    const stream = { [Symbol.asyncIterator]: () => entry.read(maxBytes)[Symbol.asyncIterator](), cancel() {} };
    return { ...head, body: new Uint8Array(), stream };
  }
  await budget.hold(request, Math.min(entry.bytes, maxBytes));
  const chunks: Uint8Array[] = [];
  for await (const chunk of entry.read(maxBytes)) chunks.push(chunk);
  return { ...head, body: Buffer.concat(chunks) };
}

const renderingOf = (request: Request): unknown => ("render" in request && request.render) || false;

function nameOf(request: Request, context: Context): string {
  // A cookie bounce gets two different answers from one URL.
  const visits = request.redirects?.filter((hop) => hop.url === request.url).length ?? 0;
  const key = [context.keyOf({ ...request, key: undefined }), visits, renderingOf(request)];
  const hash = createHash("sha256").update(JSON.stringify(key)).digest("hex");
  return join(hash.slice(0, 2), hash.slice(2));
}

/** That a site has no robots.txt or no sitemap is an answer, not an error, and a replay needs it. */
function isWorthKeeping({ auxiliary, url, handleStatuses }: Request, { status }: Response): boolean {
  if (status < 400) return status !== 304 && status !== 206;
  const isProbe = auxiliary === true && (handleStatuses !== undefined || url.endsWith("/robots.txt"));
  return isProbe && status < 500 && status !== 408 && status !== 429;
}

async function* tee(stream: AsyncIterable<Uint8Array>, writer: EntryWriter): AsyncGenerator<Uint8Array> {
  let whole = false;
  try {
    for await (const chunk of stream) {
      await writer.write(chunk);
      yield chunk;
    }
    whole = true;
  } finally {
    await writer.end(whole);
  }
}
