import { existsSync } from "node:fs";
import { type FileHandle, open, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { idIn } from "../names.ts";

/** A line of `manifest.jsonl`. */
export interface ManifestEntry {
  /** As it was asked for, before any redirect. */
  url: string;
  /** Inside the folder. */
  path: string;
  bytes: number;
  /** The media type that the server declared. */
  type: string | null;
  sha256: string;
  /** Tells the file from all others. Present only if it was given a `name`, as any other path holds its id. */
  id?: string;
  /** The server's ETag and Last-Modified, if it sent them. An incremental crawl asks with them whether the file has changed. */
  etag?: string;
  lastModified?: string;
}

export type Listing = Pick<ManifestEntry, "path" | "id" | "sha256" | "etag" | "lastModified">;

export const MANIFEST = "manifest.jsonl";

/** The list of a folder's files. A file is added only once it is in place, so every line names a whole one. */
export class Manifest {
  readonly #path: string;
  readonly #file: FileHandle;
  /** By the id of each file, its latest line and the number of that line. */
  readonly #listed = new Map<string, Listing & { line: number }>();
  /** The id of the file at each path that the user named. */
  readonly #owners = new Map<string, string>();
  #lines = 0;
  #writing: Promise<unknown> = Promise.resolve();

  static async open(dir: string): Promise<Manifest> {
    const path = join(dir, MANIFEST);
    const manifest = new Manifest(path, await open(path, "a+"));
    await manifest.#read().catch((error: unknown) => manifest.#file.close().then(() => Promise.reject(error)));
    return manifest;
  }

  /** What the manifest at `path` lists, by id, whether or not the files are there. */
  static async listings(path: string): Promise<Map<string, Listing>> {
    const listings = new Map<string, Listing>();
    for await (const text of (await open(path)).readLines()) {
      const listing = listingIn(text.trim());
      const id = listing && ownIdOf(listing);
      if (id) listings.set(id, listing);
    }
    return listings;
  }

  private constructor(path: string, file: FileHandle) {
    this.#path = path;
    this.#file = file;
  }

  get(id: string): Listing | undefined {
    return this.#listed.get(id);
  }

  /** Its line is taken out when the manifest is closed. */
  unlist(id: string): void {
    this.#owners.delete(this.get(id)?.path ?? "");
    this.#listed.delete(id);
  }

  isNamed(path: string): boolean {
    return this.#owners.has(path);
  }

  async add(id: string, entry: ManifestEntry): Promise<void> {
    // Lines are written one at a time, so that each one's number is known. After a failed write, no more are written.
    this.#writing = this.#writing.then(async () => {
      await this.#file.appendFile(`${JSON.stringify(entry)}\n`);
      this.#list(id, entry, this.#lines++);
    });
    await this.#writing;
  }

  /** Given a `spare` path for a temporary copy, it takes out the lines of files that were replaced, unlisted or deleted. */
  async close(spare?: string): Promise<void> {
    try {
      const isSound = await this.#writing.then(
        () => true,
        () => false,
      );
      if (isSound) await this.#file.datasync();
      if (spare && isSound && this.#lines > this.#listed.size) await this.#compact(spare);
    } finally {
      await this.#file.close();
    }
  }

  #list(id: string, { path, id: namedId, sha256, etag, lastModified }: Listing, line: number): void {
    // The name of a file that was deleted may have gone to another since.
    const earlier = this.#owners.get(path);
    if (earlier && this.get(earlier)?.path === path) this.#listed.delete(earlier);
    if (namedId) this.#owners.set(path, id);
    this.#listed.set(id, { path, sha256, etag, lastModified, line });
  }

  #readLines(): AsyncIterable<string> {
    return this.#file.readLines({ start: 0, autoClose: false });
  }

  async #read(): Promise<void> {
    for await (const text of this.#readLines()) {
      const line = this.#lines++;
      const listing = listingIn(text.trim());
      if (listing === undefined) continue;
      const id = ownIdOf(listing);
      if (!id) throw new Error(`line ${line + 1} of ${this.#path} is not a download's. Take another folder.`);
      if (existsSync(join(dirname(this.#path), listing.path))) this.#list(id, listing, line);
    }
    const { size } = await this.#file.stat();
    const last = size > 0 && (await this.#file.read(Buffer.alloc(1), 0, 1, size - 1)).buffer.toString();
    if (last && last !== "\n") await this.#file.appendFile("\n");
  }

  async #compact(spare: string): Promise<void> {
    const kept = new Set(Array.from(this.#listed.values(), ({ line }) => line));
    const copy = await open(spare, "w");
    try {
      let line = 0;
      for await (const text of this.#readLines()) if (kept.has(line++)) await copy.appendFile(`${text}\n`);
      await copy.datasync();
    } finally {
      await copy.close();
    }
    // Windows does not replace a file that is open.
    await this.#file.close();
    await rename(spare, this.#path);
  }
}

/** Gives `undefined` for a line that this package cannot have written, such as one whose path leaves the folder. */
function ownIdOf({ path, id = idIn(path) }: Listing): string | undefined {
  return /^[\da-f]{16}$/.test(id ?? "") && !/^[./]|\/\.|\\/.test(path) ? id : undefined;
}

/** Gives `undefined` for a blank line, and for one that a kill or a full disk cut short. */
function listingIn(line: string): Listing | undefined {
  try {
    const { path, id, sha256, etag, lastModified } = JSON.parse(line);
    return { path: String(path), id, sha256, etag, lastModified };
  } catch {
    const start = '{"url":"';
    return line.startsWith(start) || start.startsWith(line) ? undefined : { path: "", sha256: "" };
  }
}
