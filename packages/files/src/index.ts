export { type DownloadOptions, download, fileFields } from "./download.ts";
export { files } from "./files.ts";
export type { ManifestEntry } from "./folder/manifest.ts";
export type { FilesOptions } from "./options.ts";
export { screenshots } from "./screenshots.ts";

declare module "@crawl/core" {
  interface Provides {
    /**
     * Each gives a copy of an item in which values that were not final in `extract`, such as a file's path, are filled in.
     * A plugin that keeps items and gives them later passes them through these, once the queue is dry.
     */
    resolvers: Record<string, (item: unknown) => Promise<unknown>>;
  }
  interface RequestOptions {
    /** Saves the body in the folder of the `files` plugin, instead of giving it to a handler. Default: false. */
    download?: boolean;
  }
}
