import { createHash, randomUUID } from "node:crypto";
import { mkdir, open, readdir, rename, rm, stat } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import type { Context } from "@crawl/core";
import { withId } from "../names.ts";
import { type Listing, Manifest, type ManifestEntry } from "./manifest.ts";
import { makeSubfolders, moveIfFree, sha256Of } from "./places.ts";
import { Undo } from "./undo.ts";

/** Starts the name of a file that is not whole yet. No download's name starts with a dot. */
const PARTIAL = ".partial-";
/** A partial file that has not grown for this long was left by a worker that died. */
const ABANDONED_MS = 600_000;

/** What is known of a file before it is written. `path` is the one that is wanted. */
type FileDetails = Pick<ManifestEntry, "url" | "path" | "type" | "etag" | "lastModified">;

/** An error of the disk, as opposed to one of the download. */
export class FolderError extends Error {}

const onDisk = <T>(task: Promise<T>): Promise<T> =>
  task.catch((cause: Error) => Promise.reject(new FolderError(cause.message, { cause })));

/** The folder of downloads, in which a file appears whole or not at all. */
export class Folder {
  /** Absent if other workers share the crawl. */
  readonly undo: Undo | undefined;
  readonly #dir: string;
  readonly #manifest: Manifest;
  readonly #isShared: boolean;
  readonly #saving = new Set<Promise<string>>();

  /** If the crawl is `shared`, other processes may be writing to the folder too. */
  static async open(dir: string, run: Pick<Context, "shared" | "resumed" | "storage">): Promise<Folder> {
    const { shared: isShared, resumed, storage } = run;
    await mkdir(dir, { recursive: true });
    for (const name of await readdir(dir)) {
      const found = name.startsWith(PARTIAL) && (await stat(join(dir, name)).catch(() => undefined));
      if (found && (!isShared || Date.now() - found.mtimeMs > ABANDONED_MS)) await rm(join(dir, name), { force: true });
    }
    const undo = isShared ? undefined : await Undo.open(dir, storage, resumed);
    return new Folder(dir, await Manifest.open(dir), isShared, undo);
  }

  private constructor(dir: string, manifest: Manifest, isShared: boolean, undo: Undo | undefined) {
    this.undo = undo;
    this.#dir = dir;
    this.#manifest = manifest;
    this.#isShared = isShared;
  }

  pathOf(id: string): string | undefined {
    return this.listingOf(id)?.path;
  }

  listingOf(id: string): Listing | undefined {
    return this.#manifest.get(id);
  }

  /** How long ago the file at `path` was saved. */
  async ageMsOf(path: string): Promise<number> {
    const found = await stat(join(this.#dir, path)).catch(() => undefined);
    return Date.now() - (found?.mtimeMs ?? 0);
  }

  /** Takes a file out of the manifest. It stays on the disk, since earlier outputs name it. */
  unlist(id: string): void {
    this.#manifest.unlist(id);
  }

  /** Gives the path that the file got. That differs from the one wanted if the user's name for it is taken. */
  save(id: string, details: FileDetails, body: AsyncIterable<Uint8Array>, isNamed: boolean): Promise<string> {
    const partial = this.#newPartial();
    const saving = write(partial, body)
      .then(async ({ bytes, sha256 }) => {
        const { url, path: wanted, type, etag, lastModified } = details;
        const earlier = this.listingOf(id);
        if (this.undo && earlier && earlier.sha256 !== sha256) await onDisk(this.undo.keep(id, earlier.path));
        const path = await onDisk(
          isNamed ? this.#placeNamed(partial, id, wanted, sha256) : this.#place(partial, id, wanted),
        );
        await onDisk(
          this.#manifest.add(id, { url, path, bytes, type, sha256, ...(isNamed && { id }), etag, lastModified }),
        );
        return path;
      })
      .catch((error: unknown) => onDisk(rm(partial, { force: true })).then(() => Promise.reject(error)))
      .finally(() => this.#saving.delete(saving));
    this.#saving.add(saving);
    return saving;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#saving);
    await this.#manifest.close(this.#isShared ? undefined : this.#newPartial());
  }

  /** A file that is renewed keeps its name, which earlier outputs hold, unless it is now of another type. */
  async #place(partial: string, id: string, wanted: string): Promise<string> {
    const earlier = this.pathOf(id);
    const path = earlier !== undefined && extname(earlier) === extname(wanted) ? earlier : wanted;
    await rename(partial, join(this.#dir, path));
    return path;
  }

  /** Replaces no file but an earlier copy of the same one. */
  async #placeNamed(partial: string, id: string, wanted: string, sha256: string): Promise<string> {
    if (!(await makeSubfolders(this.#dir, wanted))) return this.#place(partial, id, withId(basename(wanted), id));
    const earlier = this.pathOf(id);
    if (earlier !== undefined && extname(earlier) === extname(wanted)) return this.#place(partial, id, wanted);
    const target = join(this.#dir, wanted);
    if (await moveIfFree(partial, target)) return wanted;
    // A kill may have come between placing the file and listing it.
    const isSame = !this.#manifest.isNamed(wanted) && (await sha256Of(target)) === sha256;
    return this.#place(partial, id, isSame ? wanted : withId(wanted, id));
  }

  #newPartial(): string {
    return join(this.#dir, PARTIAL + randomUUID());
  }
}

async function write(path: string, body: AsyncIterable<Uint8Array>): Promise<{ bytes: number; sha256: string }> {
  const file = await onDisk(open(path, "wx"));
  try {
    const hash = createHash("sha256");
    let bytes = 0;
    for await (const chunk of body) {
      hash.update(chunk);
      bytes += chunk.length;
      await onDisk(file.appendFile(chunk));
    }
    await onDisk(file.datasync());
    return { bytes, sha256: hash.digest("hex") };
  } finally {
    await onDisk(file.close());
  }
}
