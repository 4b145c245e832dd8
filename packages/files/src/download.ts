import type { Page, Plugin, Request, RequestInit, RequestOptions, Target } from "@crawl/core";
import { expectedName, idOf } from "./names.ts";

/** For each page, the names that `download` gave, which its items wait for. */
export const promised = new WeakMap<Page, Set<string>>();

/** What the plugin keeps in a download's `meta.file`. */
export interface FileMeta {
  id: string;
  /** Whether a page's items wait for it. */
  awaited?: boolean;
}

export const fileOf = ({ meta }: Request): FileMeta | undefined => (meta as { file?: FileMeta }).file;

/**
 * Queues a file for the `files` plugin and gives its path inside the folder, or `null` if the address is not http(s).
 * The page's items wait for the file. Wherever they hold that path, it is then completed with the extension that the
 * server's answer shows, or becomes `null` if the file could not be had.
 *
 * ```ts
 * const parse = (page: Page) => ({ url: page.url, logo: download(page, "/logo.png") });
 * ```
 */
export function download(page: Page, target: Target, options?: RequestOptions): string | null {
  const init: RequestInit = {
    ...options,
    ...(typeof target === "object" && "url" in target ? target : { url: `${target}` }),
  };
  const url = URL.parse(init.url, page.url);
  if (!url || !/^https?:$/.test(url.protocol)) {
    page.skip([init.url], url ? "scheme" : "invalid-url");
    return null;
  }
  url.hash = "";
  const file: FileMeta = { id: idOf({ ...init, url: url.href }), awaited: true };
  page.follow({ ...init, url: url.href, download: true, resource: true, handler: null, meta: { ...init.meta, file } });
  const name = expectedName(url.href, file.id);
  promised.set(page, (promised.get(page) ?? new Set<string>()).add(name));
  return name;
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
