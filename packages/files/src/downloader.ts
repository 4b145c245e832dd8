import type { Context, Fetched, Next, Request, Response } from "@crawl/core";
import { type FileMeta, fileOf } from "./download.ts";
import { type Folder, FolderError } from "./folder/folder.ts";
import { idOf } from "./names.ts";
import type { Settings } from "./options.ts";
import { checkWhole, limited, peek } from "./reply/body.ts";
import { type Clues, cluesOf } from "./reply/clues.ts";
import { finalName } from "./reply/final-name.ts";
import { isUnaskedPage } from "./reply/web-page.ts";
import { isRemoved } from "./tracker.ts";

/** The request options of every download. `keepArchive`, like `cache`, is one of `@crawl/http`'s. */
const AS_FILE = { stream: true, keepArchive: true, maxBytes: Number.MAX_SAFE_INTEGER };

export const ALREADY_DOWNLOADED = "already-downloaded";
const UP_TO_DATE = { skip: ALREADY_DOWNLOADED, satisfied: true };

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
  readonly #settings: Settings;

  constructor(context: Context, folder: Folder, settings: Settings) {
    this.#context = context;
    this.#folder = folder;
    this.#settings = settings;
  }

  /** Where a file is, in this folder or in another worker's. */
  async pathOf(id: string): Promise<string | undefined> {
    const { shared, storage } = this.#context;
    return (shared ? await storage.get<string>(keyOf(id)) : undefined) ?? this.#folder.pathOf(id);
  }

  async fetch(request: Request, file: FileMeta, next: Next): Promise<Fetched> {
    const { id, awaited } = file;
    const { capacity, stats } = this.#context;
    // Resources are fetched even past the limit on items. So once that is met, items' files stop being resources.
    const resource = !awaited || stats.items < capacity.items;
    if (resource !== request.resource) return { requeue: { ...request, resource } };
    if (await this.#keepsEarlier(id)) return UP_TO_DATE;
    const conditions = this.#conditionsFor(request, id);
    const headers = { accept: "*/*", ...request.headers, ...conditions };
    const response = await next({ ...request, headers, ...AS_FILE, ...(file.bypassesCache && { cache: false }) });
    if ("requeue" in response) return { ...response, requeue: { ...response.requeue, maxBytes: request.maxBytes } };
    if (!("status" in response)) return response;
    if (response.status === 304 && conditions) {
      response.stream?.cancel();
      return UP_TO_DATE;
    }
    if (this.#settings.incremental && isRemoved(response.status)) this.#folder.unlist(id);
    return response.status >= 300 ? response : this.#receive(request, file, response);
  }

  /** Whether the folder has a copy that is kept without asking the server. */
  async #keepsEarlier(id: string): Promise<boolean> {
    const { keepExisting, incremental } = this.#settings;
    if (incremental && keepExisting === undefined) {
      const { path, etag, lastModified } = this.#folder.listingOf(id) ?? {};
      return path !== undefined && !etag && !lastModified && (await this.#folder.ageMsOf(path)) < incremental.maxAgeMs;
    }
    const path = (keepExisting || this.#context.resumed) && (await this.pathOf(id));
    if (path) this.#share(id, path);
    return Boolean(path);
  }

  /** The headers that ask for a file only if it has changed. */
  #conditionsFor({ method = "GET" }: Request, id: string): Record<string, string> | undefined {
    const { keepExisting, incremental } = this.#settings;
    const { etag, lastModified } = this.#folder.listingOf(id) ?? {};
    if (!incremental || keepExisting === false || method !== "GET" || !(etag || lastModified)) return undefined;
    return { ...(etag && { "if-none-match": etag }), ...(lastModified && { "if-modified-since": lastModified }) };
  }

  async #receive(request: Request, file: FileMeta, response: Response): Promise<Fetched> {
    try {
      checkWhole(request, response);
      const { head, body } = await peek(limited(response, request.maxBytes ?? this.#settings.maxBytes));
      const clues = await cluesOf(request.redirects?.[0]?.url ?? request.url, response, head);
      if (isUnaskedPage(clues, file.name)) {
        // An answer with no latency is from the cache, which would give the same page in every run.
        if (response.latencyMs === undefined && !file.bypassesCache) return { requeue: pastCache(request, file) };
        throw notAFile(clues);
      }
      await this.#save(file, clues, response, body);
      this.#context.count("Files saved", 1, request);
      return response;
    } catch (error) {
      if (!(error instanceof FolderError)) throw error;
      // Every other file would fail too, so the run stops. With state, it can go on once there is room.
      this.#context.stop("files", { failure: `Cannot save files in ${this.#settings.dir}: ${error.message}` });
      return { requeue: request };
    } finally {
      response.stream?.cancel();
    }
  }

  async #save(
    { id, name }: FileMeta,
    clues: Clues,
    { headers }: Response,
    body: AsyncIterable<Uint8Array>,
  ): Promise<void> {
    const { url, type = null } = clues;
    const wanted = finalName(clues, id, name);
    const details = { url, path: wanted, type, etag: headers.etag, lastModified: headers["last-modified"] };
    const path = await this.#folder.save(id, details, body, name !== undefined);
    if (name !== undefined && path !== wanted)
      this.#context.logger.warn(`${url} is saved as ${path}, since the name ${wanted} is taken.`, { url });
    this.#share(id, path);
  }

  #share(id: string, path: string): void {
    if (this.#context.shared) this.#context.storage.set(keyOf(id), path);
  }
}

function notAFile({ url, finalUrl }: Clues): Error {
  const where = finalUrl === url ? "" : ` (${finalUrl})`;
  const message = `The server sent a web page${where} in place of the file, perhaps a log-in or a check for robots`;
  return Object.assign(new Error(message), { code: "CRAWL_NOT_A_FILE", permanent: true });
}

/** Starts again from before any redirect, since the one to a log-in page is in the cache too. */
function pastCache(request: Request, file: FileMeta): Request {
  const [first] = request.redirects ?? [];
  const start = first?.method === "GET" ? { url: first.url, redirects: undefined } : {};
  const meta = { ...request.meta, file: { ...file, bypassesCache: true } };
  return { ...request, ...start, meta };
}
