import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";

/** The paths of a folder's Markdown files. */
export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".md") && lstatSync(join(folder, name)).isFile())
    .sort();

/** A Markdown file as the item that it was made from. */
export function readDocument(path, version = "1.2") {
  const [, frontMatter, markdown] = /^---\n([\s\S]*?\n)---\n(?:\n([\s\S]*)\n)?$/.exec(readFileSync(path, "utf8"));
  return { ...parse(frontMatter, { version }), ...(markdown && { markdown }) };
}

export const readFolder = (folder) => filesIn(folder).map((name) => readDocument(join(folder, name)));
