import { createHash, randomUUID } from "node:crypto";
import { mkdir, open, readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { Manifest, type ManifestEntry } from "./manifest.ts";

/** Starts the name of a file that is not whole yet. No download's name starts with a dot. */
const PARTIAL = ".partial-";
/** A partial file that has not grown for this long is no living worker's. */
const ABANDONED_MS = 600_000;

/** An error of the disk, as opposed to one of the download. */
export class FolderError extends Error {}

const onDisk = <T>(task: Promise<T>): Promise<T> =>
  task.catch((cause: Error) => Promise.reject(new FolderError(cause.message, { cause })));

/** The folder of downloads, in which a file appears whole or not at all. */
export class Folder {
  readonly #dir: string;
  readonly #manifest: Manifest;
  readonly #isShared: boolean;
  readonly #saving = new Set<Promise<void>>();

  /** If it `isShared`, other processes may be writing to it too. */
  static async open(dir: string, isShared: boolean): Promise<Folder> {
    await mkdir(dir, { recursive: true });
    for (const name of await readdir(dir)) {
      const found = name.startsWith(PARTIAL) && (await stat(join(dir, name)).catch(() => undefined));
      if (found && (!isShared || Date.now() - found.mtimeMs > ABANDONED_MS)) await rm(join(dir, name), { force: true });
    }
    return new Folder(dir, await Manifest.open(dir), isShared);
  }

  private constructor(dir: string, manifest: Manifest, isShared: boolean) {
    this.#dir = dir;
    this.#manifest = manifest;
    this.#isShared = isShared;
  }

  pathOf(id: string): string | undefined {
    return this.#manifest.pathOf(id);
  }

  save(id: string, about: Omit<ManifestEntry, "bytes" | "sha256">, body: AsyncIterable<Uint8Array>): Promise<void> {
    const partial = this.#newPartial();
    const saving = write(partial, body)
      .then(async ({ bytes, sha256 }) => {
        const { url, path, type } = about;
        await onDisk(rename(partial, join(this.#dir, path)));
        await onDisk(this.#manifest.add(id, { url, path, bytes, type, sha256 }));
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
