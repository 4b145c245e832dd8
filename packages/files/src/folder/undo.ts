import { existsSync } from "node:fs";
import { constants, copyFile, link, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Storage } from "@crawl/core";
import { MANIFEST, Manifest } from "./manifest.ts";
import { makeSubfolders } from "./places.ts";

// A version of the folder that is set aside is a group of hidden files: the prefix, then "manifest" or a file's id.

/** The folder as the run found it: its manifest, and the files that have been replaced since. */
const BEFORE = ".before-";
/** The folder as a held run left it, in case the user accepts that run. */
const HELD = ".held-";
/** In the crawl's storage. It stands for an empty `.before-manifest`, so that a first crawl has no extra file. */
const BEGAN_EMPTY = "began empty";

/**
 * Lets a run that is held take back its downloads. Files still go straight to their places, where `item` hooks may
 * read them. At every step, a line of the manifest names the right file or none, so a kill costs only a download.
 */
export class Undo {
  readonly #dir: string;
  readonly #storage: Storage;

  /** Call it before the manifest is opened. A crawl that resumes after it was held gets its files back. */
  static async open(dir: string, storage: Storage, resumed: boolean): Promise<Undo> {
    const undo = new Undo(dir, storage);
    if (!resumed) await undo.discard();
    else if (existsSync(undo.#aside(HELD)) && !existsSync(undo.#aside(BEFORE))) await undo.#switchTo(HELD, BEFORE);
    return undo;
  }

  private constructor(dir: string, storage: Storage) {
    this.#dir = dir;
    this.#storage = storage;
  }

  /** Notes the present state as the one to go back to, unless an earlier run of this crawl has noted one. */
  async begin(): Promise<void> {
    if (existsSync(this.#aside(BEFORE)) || (await this.#storage.get(BEGAN_EMPTY))) return;
    const manifest = join(this.#dir, MANIFEST);
    if ((await stat(manifest)).size === 0) this.#storage.set(BEGAN_EMPTY, true);
    else await this.#copyManifest(BEFORE);
  }

  /** Keeps the file at `path`, which is about to be replaced. */
  async keep(id: string, path: string): Promise<void> {
    const [file, copy] = [join(this.#dir, path), this.#aside(BEFORE, id)];
    if (existsSync(copy) || !existsSync(file)) return;
    // Some file systems, such as FAT, have no hard links.
    await link(file, copy).catch(() => copyFile(file, copy));
  }

  /** Makes the run's downloads final. */
  async confirm(): Promise<void> {
    this.#storage.delete(BEGAN_EMPTY);
    await this.discard();
  }

  /** Puts the folder back as it was. Call it once the manifest is closed. */
  async revert(): Promise<void> {
    await writeFile(this.#aside(BEFORE), "", { flag: "a" });
    await this.#switchTo(BEFORE, HELD);
  }

  async discard(versions = [BEFORE, HELD]): Promise<void> {
    for (const name of await readdir(this.#dir)) {
      const version = versions.find((prefix) => name.startsWith(prefix));
      if (version && /^(?:manifest|copy|[\da-f]{16})$/.test(name.slice(version.length)))
        await rm(join(this.#dir, name));
    }
  }

  /** Brings in the `wanted` version, and sets the present one aside as `other`. */
  async #switchTo(wanted: string, other: string): Promise<void> {
    const manifest = join(this.#dir, MANIFEST);
    const [present, next] = [await Manifest.listings(manifest), await Manifest.listings(this.#aside(wanted))];
    for (const [id, { path, sha256 }] of present) {
      const isSame = next.get(id)?.path === path && next.get(id)?.sha256 === sha256;
      // A file that differs only in being listed has no copy in the other version, and so must stay.
      if (!isSame && (next.has(id) || wanted === BEFORE)) await move(join(this.#dir, path), this.#aside(other, id));
    }
    await this.#copyManifest(other);
    await rename(this.#aside(wanted), manifest);
    for (const [id, { path }] of next) {
      const copy = this.#aside(wanted, id);
      if (existsSync(copy) && (await makeSubfolders(this.#dir, path))) await move(copy, join(this.#dir, path));
    }
    await this.discard([wanted]);
  }

  /** In two steps, since half a copy would later replace the whole manifest. */
  async #copyManifest(version: string): Promise<void> {
    await copyFile(join(this.#dir, MANIFEST), this.#aside(version, "copy"), constants.COPYFILE_FICLONE);
    await rename(this.#aside(version, "copy"), this.#aside(version));
  }

  #aside(version: string, name = "manifest"): string {
    return join(this.#dir, version + name);
  }
}

async function move(from: string, to: string): Promise<void> {
  if (existsSync(from)) await rename(from, to);
}
