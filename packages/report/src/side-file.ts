import { closeSync, mkdirSync, openSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Context, Extension } from "@crawl/core";

declare module "@crawl/core" {
  interface Provides {
    /** Functions that fill in the placeholders of a file's name, such as `{time}`. */
    fileNames?: Record<string, (name: string) => string>;
    /** The names of the files that plugins write beside the items. */
    sideFiles?: Record<string, true>;
  }
  interface Events<Item> {
    /** An output was opened or written; or an earlier one was `kept`, because the run was not good enough to replace it. */
    output: { name: string; state: "opened" | "written" | "kept" };
  }
}

type Hooks = Omit<Extension, "name" | "setup">;

/** Makes a file's folder and proves that the file can be written, changing nothing that is there. */
function checkWritable(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    const existed = statSync(path, { throwIfNoEntry: false });
    closeSync(openSync(path, "a"));
    if (!existed) rmSync(path);
  } catch (error) {
    throw new Error(`Cannot write ${path}: ${(error as Error).message}`);
  }
}

/**
 * A plugin that writes one file beside the items. `hooksFor` gets the file's real path, and a function to call once the
 * file is written. A path that cannot be written stops the run before its first request.
 */
export function sideFile(
  name: string,
  file: string,
  hooksFor: (path: string, written: () => void, context: Context) => Hooks | Promise<Hooks>,
): Extension {
  return {
    name,
    provides: { sideFiles: { [file]: true } },
    setup(context) {
      const path = Object.values(context.provided("fileNames")).reduce((filled, fill) => fill(filled), file);
      checkWritable(path);
      return hooksFor(path, () => context.emit("output", { name: path, state: "written" }), context);
    },
  };
}
