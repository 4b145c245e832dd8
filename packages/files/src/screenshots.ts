import type { Context, Fetched, Plugin, Request, Response } from "@crawl/core";
import { publishing } from "./files.ts";
import { Folder, FolderError } from "./folder/folder.ts";
import { idOf, lastSegment, split } from "./names.ts";
import { optionError } from "./options.ts";

declare module "@crawl/core" {
  interface Response {
    /** The path of the page's screenshot inside its folder, if one was saved. */
    screenshot?: string;
  }
}

const isRecord = (item: unknown): item is object =>
  typeof item === "object" && item !== null && Object.getPrototypeOf(Object.getPrototypeOf(item) ?? item) === null;

async function* chunksOf(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  yield bytes;
}

/**
 * Saves the `picture` that a browser took of each page, in a folder like that of `files`, and adds its path to the page's
 * items as `screenshot`. If the crawl is `resumable`, the pictures of a held run are kept until it is accepted.
 *
 * ```ts
 * engine.use(http()).use(browser({ all: true, picture: true })).use(screenshots("shots"));
 * ```
 */
export function screenshots<Item = unknown>(
  dir: string,
  { resumable = false }: { resumable?: boolean } = {},
): Plugin<Item> {
  if (typeof dir !== "string" || dir === "") throw optionError("Screenshots need the name of a folder.");

  async function saved(request: Request, response: Response, folder: Folder, context: Context): Promise<Fetched> {
    const { picture, ...rest }: Response & { picture?: Uint8Array } = response;
    if (!picture) return response;
    const { url, session } = request;
    const id = idOf(request, session || undefined);
    const path = `${split(lastSegment(url) || new URL(url).hostname.replaceAll(".", "-")).stem}-${id}.png`;
    try {
      const screenshot = await folder.save(id, { url, path, type: "image/png" }, chunksOf(picture), false);
      context.count("Screenshots saved", 1, request);
      return { ...rest, screenshot };
    } catch (error) {
      if (!(error instanceof FolderError)) throw error;
      // Every other page would meet the same, and with state the crawl can go on once there is room.
      context.stop("files", { failure: `Cannot save screenshots in ${dir}: ${error.message}` });
      return { requeue: request };
    }
  }

  return {
    name: "screenshots",
    stage: "guard",
    pagesOnly: true,
    async setup(context) {
      const folder = await Folder.open(dir, context).catch((error: Error) => {
        throw optionError(`Cannot keep screenshots in ${dir}: ${error.message}`);
      });
      return {
        ...publishing<Item>(folder, { mayHaveState: resumable }),
        async fetch(request, next) {
          const fetched = await next(request);
          return "status" in fetched ? saved(request, fetched, folder, context) : fetched;
        },
        extract({ screenshot = null }, harvest) {
          harvest.items = harvest.items.map((item) =>
            isRecord(item) && !("screenshot" in item) ? { ...item, screenshot } : item,
          );
        },
      };
    },
  };
}
