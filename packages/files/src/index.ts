export { type DownloadOptions, download, fileFields } from "./download.ts";
export { type FilesOptions, files } from "./files.ts";
export type { ManifestEntry } from "./folder/manifest.ts";

declare module "@crawl/core" {
  interface RequestOptions {
    /** Saves the body in the folder of the `files` plugin, instead of giving it to a handler. Default: false. */
    download?: boolean;
  }
}
