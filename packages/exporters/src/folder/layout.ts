import { lstatSync, readFileSync, type Stats } from "node:fs";
import { join, posix } from "node:path";
import { ifMissing } from "../errors.ts";
import { isDocumentOf } from "./document.ts";
import type { Manifest } from "./manifest.ts";
import { folded, hashOf, placeOf } from "./names.ts";

/** What is in a folder, and where new files can go. No symbolic link inside it is followed. */
export class Layout {
  readonly #root: string;
  readonly #files = new Set<string>();
  /** How each folder is spelt, so that `Guide/` and `guide/` are one on every disk. */
  readonly #folders = new Map<string, string>();
  readonly #passable = new Map<string, boolean>([[".", true]]);

  constructor(root: string, { pages }: Manifest) {
    this.#root = root;
    for (const files of pages.values()) for (const file of files) this.#take(file);
  }

  /** What is now at a path where the manifest has a file for `url`. */
  inspect(url: string, file: string): "ours" | "missing" | "foreign" {
    if (!this.#isPassable(posix.dirname(file))) return "foreign";
    const entry = this.#entry(file);
    if (!entry) return "missing";
    return entry.isFile() && isDocumentOf(url, readFileSync(join(this.#root, file), "utf8")) ? "ours" : "foreign";
  }

  /** A path for a page's nth item that is no other page's, and where nothing is. */
  assign(url: string, nth: number, topHost: string | undefined): string {
    const { folders, stem } = placeOf(url, topHost);
    const folder = folders.reduce((parent, name) => this.#folderIn(parent, name), ".");
    const name = nth > 0 ? `${stem}-${nth + 1}` : stem;
    for (let attempt = 0; ; attempt++) {
      const file = posix.join(folder, `${name}${attempt > 0 ? `-${hashOf(`${attempt} ${url}`)}` : ""}.md`);
      if (this.#files.has(folded(file)) || this.#entry(file)) continue;
      this.#take(file);
      return file;
    }
  }

  #folderIn(parent: string, name: string): string {
    for (let number = 1; ; number++) {
      const wanted = posix.join(parent, number > 1 ? `${name}-${number}` : name);
      const folder = this.#folders.get(folded(wanted)) ?? wanted;
      if (this.#isPassable(folder)) return folder;
    }
  }

  #take(file: string): void {
    this.#files.add(folded(file));
    for (let folder = posix.dirname(file); folder !== "."; folder = posix.dirname(folder))
      this.#folders.set(folded(folder), folder);
  }

  /** Whether each part of the path is a real folder, or can be made one. */
  #isPassable(folder: string): boolean {
    const passable =
      this.#passable.get(folder) ??
      (this.#isPassable(posix.dirname(folder)) && (this.#entry(folder)?.isDirectory() ?? true));
    this.#passable.set(folder, passable);
    return passable;
  }

  #entry(path: string): Stats | undefined {
    try {
      return lstatSync(join(this.#root, path), { throwIfNoEntry: false });
    } catch (error) {
      return ifMissing(error);
    }
  }
}
