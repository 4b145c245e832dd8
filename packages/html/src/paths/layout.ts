import { lstatSync, type Stats } from "node:fs";
import { join, posix } from "node:path";
import { folded, hashOf, placeOf } from "./names.ts";

/**
 * Finds each URL a path of its own inside a folder, which is safe on any common file system and where no other file is.
 * No symbolic link inside the folder is followed.
 *
 * ```ts
 * new Layout("copy", []).assign("https://example.com/list?page=2", "example.com", ".html"); // "list_page=2.html"
 * ```
 */
export class Layout {
  readonly #root: string;
  readonly #files = new Set<string>();
  /** How each folder is spelt, so that `Guide/` and `guide/` are one on every disk. */
  readonly #folders = new Map<string, string>();
  readonly #passable = new Map<string, boolean>([[".", true]]);

  /** `taken` are the paths that were given out earlier. */
  constructor(root: string, taken: Iterable<string>) {
    this.#root = root;
    for (const file of taken) this.#take(file);
  }

  /** What is now at a path. It is `other` if it is no plain file, or if one of its folders is a link or a file. */
  kindOf(file: string): "file" | "missing" | "other" {
    if (!this.#isPassable(posix.dirname(file))) return "other";
    const entry = this.#entry(file);
    return entry ? (entry.isFile() ? "file" : "other") : "missing";
  }

  /** A new path, with `/`. URLs on `topHost` are at the top, and other hosts have a folder each. `nth` numbers a URL's files. */
  assign(url: string, topHost: string | undefined, extension: string, nth = 0): string {
    const { folders, stem } = placeOf(url, topHost, extension);
    const folder = folders.reduce((parent, name) => this.#folderIn(parent, name), ".");
    const name = nth > 0 ? `${stem}-${nth + 1}` : stem;
    for (let attempt = 0; ; attempt++) {
      const file = posix.join(folder, `${name}${attempt > 0 ? `-${hashOf(`${attempt} ${url}`)}` : ""}${extension}`);
      if (this.#files.has(folded(file)) || this.#folders.has(folded(file)) || this.#entry(file)) continue;
      this.#take(file);
      return file;
    }
  }

  #folderIn(parent: string, name: string): string {
    for (let number = 1; ; number++) {
      const wanted = posix.join(parent, number > 1 ? `${name}-${number}` : name);
      const folder = this.#folders.get(folded(wanted)) ?? wanted;
      if (!this.#files.has(folded(folder)) && this.#isPassable(folder)) return folder;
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
      if (Object(error).code === "ENOTDIR") return undefined;
      throw error;
    }
  }
}
