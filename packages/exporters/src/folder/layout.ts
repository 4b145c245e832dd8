import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Layout as Paths } from "@crawl/html/paths";
import { isDocumentOf } from "./document.ts";
import type { Manifest } from "./manifest.ts";

/** What is in a Markdown folder, and where new files can go. */
export class Layout extends Paths {
  readonly #root: string;

  constructor(root: string, { pages }: Manifest) {
    super(root, [...pages.values()].flat());
    this.#root = root;
  }

  /** What is now at a path where the manifest has a file for `url`. */
  inspect(url: string, file: string): "ours" | "missing" | "foreign" {
    const kind = this.kindOf(file);
    if (kind === "missing") return kind;
    return kind === "file" && isDocumentOf(url, readFileSync(join(this.#root, file), "utf8")) ? "ours" : "foreign";
  }
}
