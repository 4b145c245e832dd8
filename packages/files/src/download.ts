import type { Page, Plugin, RequestInit, RequestOptions, Target } from "@crawl/core";
import { expectedName, idOf, safePath, withId } from "./names.ts";

/** For each provisional path, the one that the file was saved under, or `null` if it could not be had. */
export type Paths = Record<string, string | null>;

/** For each page, the provisional paths that `download` gave, whose files its items wait for. */
export const promised = new WeakMap<Page, Set<string>>();

/** What the plugin keeps in a download's `meta.file`. */
export interface FileMeta {
  id: string;
  /** Whether a page's items wait for it. */
  awaited?: boolean;
  /** The path that the user gave it, made safe. */
  name?: string;
  /** The cache holds a web page in its place, so the server is to be asked. */
  bypassesCache?: boolean;
}

/** What `download` takes besides the URL. */
export interface DownloadOptions extends RequestOptions {
  /**
   * The file's path inside the folder, such as `2026/march.pdf`. Without an extension, it gets that of the file's type.
   * If another file has that path, this one gets a hash before its extension, with a warning. Default: from the URL.
   */
  name?: string;
}

export const fileOf = ({ meta }: RequestInit): FileMeta | undefined => (meta as { file?: FileMeta } | undefined)?.file;

/**
 * Queues a file for the `files` plugin and gives its path inside the folder, or `null` if the address is not http(s).
 * The page's items wait for the file. Wherever they hold that path, it is then replaced by the one that the file
 * was saved under, or becomes `null` if the file could not be had.
 *
 * ```ts
 * const parse = (page: Page) => ({ url: page.url, logo: download(page, "/logo.png") });
 * ```
 */
export function download(page: Page, target: Target, options?: DownloadOptions): string | null {
  const { name: given, ...init }: RequestInit & DownloadOptions = {
    ...options,
    ...(typeof target === "object" && "url" in target ? target : { url: `${target}` }),
  };
  const url = URL.parse(init.url, page.url);
  if (!url || !/^https?:$/.test(url.protocol)) {
    page.skip([init.url], url ? "scheme" : "invalid-url");
    return null;
  }
  url.hash = "";
  // A download that a worker thread queued comes here again, with its name in its meta.
  const name = safePath(String(given ?? (init.download ? fileOf(init)?.name : undefined) ?? ""));
  const file: FileMeta = { id: idOf({ ...init, url: url.href }, name), awaited: true, ...(name && { name }) };
  page.follow({ ...init, url: url.href, download: true, resource: true, handler: null, meta: { ...init.meta, file } });
  // With the id, no other value in an item can be taken for this path.
  const path = name ? withId(name, file.id) : expectedName(url.href, file.id);
  promised.set(page, (promised.get(page) ?? new Set<string>()).add(path));
  return path;
}

/**
 * Downloads the URLs in these fields of every item, and puts the files' paths in their place.
 *
 * ```ts
 * engine.use(fileFields(["image", "manuals"])).use(files({ dir: "files" }));
 * ```
 */
export function fileFields<Item = unknown>(names: readonly string[]): Plugin<Item> {
  return {
    name: "file-fields",
    needs: ["files"],
    extract(page, { items }) {
      const pathsOf = (value: unknown): unknown =>
        Array.isArray(value) ? value.map(pathsOf) : typeof value === "string" ? download(page, value) : value;
      for (const item of items) {
        const fields: Record<string, unknown> = Object(item);
        for (const name of names) if (name in fields) fields[name] = pathsOf(fields[name]);
      }
    },
  };
}
