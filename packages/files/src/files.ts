import type { Plugin, Request, Requeue } from "@crawl/core";
import { fileOf } from "./download.ts";
import { ALREADY_DOWNLOADED, asDownload, Downloader } from "./downloader.ts";
import { cancelUnwanted } from "./dropped.ts";
import { Folder } from "./folder/folder.ts";
import { HANDLER, WaitingItems } from "./waiting.ts";

/** What `files` takes. */
export interface FilesOptions {
  /** The folder for the files and their `manifest.jsonl`. It is made if need be. */
  dir: string;
  /** The largest file, after decompression. Default: 1 GiB. */
  maxBytes?: number;
  /** Whether a file that an earlier crawl left in the folder is kept rather than fetched. Default: only when resuming. */
  keepExisting?: boolean;
  /** Whether the crawl can go on after a limit, so that items which still wait for files stay queued. Default: false. */
  resumable?: boolean;
}

const optionError = (message: string): Error => Object.assign(new Error(message), { code: "CRAWL_BAD_OPTION" });

/** An earlier release queued waiting items as ordinary requests, which a stored crawl may still hold. */
const asTask = (request: Request): Requeue | undefined =>
  request.handler === HANDLER && !request.task ? { requeue: { ...request, task: true } } : undefined;

/**
 * Saves the files that `download` asks for, and those of requests with `download: true`. It takes a page's items until
 * their files are in, so use it after the plugins that read items from a page, such as `incremental`.
 *
 * ```ts
 * engine.use(http()).use(robots()).use(files({ dir: "images" }));
 * ```
 */
export function files<Item = unknown>(options: FilesOptions): Plugin<Item> {
  const { dir, maxBytes = 2 ** 30, keepExisting = false, resumable = false, ...others } = options;
  for (const name of Object.keys(others)) throw optionError(`Files have no option "${name}".`);
  if (typeof dir !== "string" || dir === "") throw optionError("Files need the name of a folder.");
  if (!(maxBytes >= 1)) throw optionError(`The maxBytes of files must be 1 or more, not ${maxBytes}.`);
  return {
    name: "files",
    stage: "guard",
    requestOptions: ["download"],
    skipReasons: { [ALREADY_DOWNLOADED]: { chosen: true } },
    admit: (request) => (request.download ? asDownload(request) : undefined),
    async setup(context) {
      const folder = await Folder.open(dir, context.shared).catch((error: Error) => {
        throw optionError(`Cannot keep files in ${dir}: ${error.message}`);
      });
      const downloader = new Downloader(context, folder, { dir, maxBytes, keepExisting });
      const waiting = new WaitingItems<Item>(context, (id) => downloader.pathOf(id), resumable);
      return {
        handlers: { [HANDLER]: (page) => waiting.release(page) },
        async fetch(request, next) {
          const file = request.download && fileOf(request);
          return file ? downloader.fetch(request, file, next) : (asTask(request) ?? next(request));
        },
        recover: (_, request) => asTask(request),
        extract(page, harvest) {
          cancelUnwanted(page, harvest);
          return waiting.hold(page, harvest);
        },
        conclude: ({ completed }) => (completed ? [] : waiting.rest()),
        dispose: () => folder.close(),
      };
    },
  };
}
