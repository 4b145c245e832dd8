import type { Context, Fetched, Next, Request, Response } from "@crawl/core";
import { type FileMeta, fileOf } from "./download.ts";
import { type Folder, FolderError } from "./folder/folder.ts";
import { finalName, idOf, typeOf } from "./names.ts";

export const ALREADY_DOWNLOADED = "already-downloaded";

/** A download's key, and the name that items which wait for it come `after`. */
export const keyOf = (id: string): string => `file ${id}`;

/** Makes a request with `download` into one for a resource, with a key apart from that of a page at the same URL. */
export function asDownload(request: Request): Request {
  const file: FileMeta = fileOf(request) ?? { id: idOf(request) };
  const key = keyOf(file.id);
  const role = { auxiliary: true, resource: true, handler: null, after: undefined, handleStatuses: undefined };
  const meta = { ...request.meta, file };
  return { ...request, ...role, key, precedes: key, meta };
}

/** Fetches one run's files into the folder. */
export class Downloader {
  readonly #context: Context;
  readonly #folder: Folder;
  readonly #settings: { dir: string; maxBytes: number; keepExisting: boolean };

  constructor(context: Context, folder: Folder, settings: { dir: string; maxBytes: number; keepExisting: boolean }) {
    this.#context = context;
    this.#folder = folder;
    this.#settings = settings;
  }

  /** Where a file is, in this folder or in another worker's. */
  async pathOf(id: string): Promise<string | undefined> {
    const { shared, storage } = this.#context;
    return (shared ? await storage.get<string>(keyOf(id)) : undefined) ?? this.#folder.pathOf(id);
  }

  async fetch(request: Request, { id, awaited }: FileMeta, next: Next): Promise<Fetched> {
    const { capacity, resumed, stats } = this.#context;
    // Items over the quota stay queued, and so do their files, which as resources would all be fetched.
    const resource = !awaited || stats.items < capacity.items;
    if (resource !== request.resource) return { requeue: { ...request, resource } };
    const had = (resumed || this.#settings.keepExisting) && (await this.pathOf(id));
    if (had) {
      this.#share(id, had);
      return { skip: ALREADY_DOWNLOADED };
    }
    const headers = { accept: "*/*", ...request.headers };
    const response = await next({ ...request, headers, stream: true, maxBytes: Number.MAX_SAFE_INTEGER });
    if ("requeue" in response) return { ...response, requeue: { ...response.requeue, maxBytes: request.maxBytes } };
    if (!("status" in response) || response.status >= 300) return response;
    try {
      const url = request.redirects?.[0]?.url ?? request.url;
      const path = await finalName(url, id, response);
      const body = limited(response, request.maxBytes ?? this.#settings.maxBytes);
      await this.#folder.save(id, { url, path, type: typeOf(response) ?? null }, body);
      this.#share(id, path);
      this.#context.count("Files saved", 1, request);
      return response;
    } catch (error) {
      if (!(error instanceof FolderError)) throw error;
      // Every other file would meet the same, and with state the crawl can go on once there is room.
      this.#context.stop("files", { failure: `Cannot save files in ${this.#settings.dir}: ${error.message}` });
      return { requeue: request };
    } finally {
      response.stream?.cancel();
    }
  }

  #share(id: string, path: string): void {
    if (this.#context.shared) this.#context.storage.set(keyOf(id), path);
  }
}

async function* limited({ headers, body, stream }: Response, maxBytes: number): AsyncGenerator<Uint8Array> {
  function check(bytes: number): void {
    if (!(bytes > maxBytes)) return;
    const message = `The file is over the size limit of ${maxBytes} bytes (files.maxBytes, --max-file-bytes)`;
    throw Object.assign(new Error(message), { code: "CRAWL_TOO_LARGE", permanent: true });
  }
  check(Number(headers["content-length"]));
  let bytes = 0;
  for await (const chunk of stream ?? [body]) {
    bytes += chunk.length;
    check(bytes);
    yield chunk;
  }
}
