import {
  copyFileSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, posix } from "node:path";
import { Layout } from "@crawl/html/paths";
import type { Bodies } from "./bodies.ts";

function linkOrCopy(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch {
    copyFileSync(from, to);
  }
}

/** The copy's files. One that would not change is left alone, so that its date stays. */
export class Disk {
  readonly #root: string;
  readonly #bodies: Bodies;

  constructor(root: string, bodies: Bodies) {
    this.#root = root;
    this.#bodies = bodies;
  }

  write(file: string, bytes: Buffer): void {
    const path = join(this.#root, file);
    if (statSync(path, { throwIfNoEntry: false })?.size === bytes.length && readFileSync(path).equals(bytes)) return;
    this.#replace(path, (draft) => writeFileSync(draft, bytes));
  }

  copy(file: string, from: string): void {
    const { size, nlink } = statSync(from);
    if (size <= 2 ** 24) this.write(file, readFileSync(from));
    // A link takes no room, but two files of the copy must not be one.
    else this.#replace(join(this.#root, file), (draft) => (nlink === 1 ? linkOrCopy : copyFileSync)(from, draft));
  }

  /** Also removes the folders that this leaves empty. */
  remove(file: string): void {
    if (new Layout(this.#root, []).kindOf(file) !== "file") return;
    rmSync(join(this.#root, file));
    try {
      for (let folder = posix.dirname(file); folder !== "."; folder = posix.dirname(folder))
        rmdirSync(join(this.#root, folder));
    } catch {
      // It is not empty.
    }
  }

  #replace(path: string, write: (draft: string) => void): void {
    const draft = this.#bodies.draft();
    mkdirSync(dirname(path), { recursive: true });
    write(draft);
    renameSync(draft, path);
  }
}
