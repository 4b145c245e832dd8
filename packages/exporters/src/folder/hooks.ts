import { randomUUID } from "node:crypto";
import type { Context, Hooks } from "@crawl/core";
import { type Destination, diskExporter } from "../disk-exporter.ts";
import { writing } from "../errors.ts";
import type { Exporter } from "../exporter.ts";
import { isRecord } from "../formats/source.ts";
import { isTimed } from "../run-time.ts";
import { Layout } from "./layout.ts";
import { type Manifest, manifestOf, readManifest } from "./manifest.ts";
import { publishFolder } from "./publish.ts";

declare module "@crawl/core" {
  interface Events<Item> {
    /** An output that mirrors the site lacks this page's items; with no `url`, every page's. */
    lost: { url?: string };
  }
}

const MOVED = "moved ";

function objectionTo(item: unknown): string | undefined {
  const url = isRecord(item) ? item.url : undefined;
  if ((typeof url === "string" || url instanceof URL) && URL.canParse(String(url))) return undefined;
  return 'a file is named after the absolute address in its item\'s "url", and this has none';
}

/**
 * An incremental crawl gives no items for unchanged pages, so it has to be told which of them the folder lacks.
 * Gives the folder's id.
 */
async function reportLost(folder: string, manifest: Manifest, context: Context): Promise<string> {
  const remembered = await context.lasting.get<string>("folder");
  // A crawl that was killed may not have written the manifest yet.
  const id = manifest.id ?? (context.resumed ? remembered : undefined) ?? randomUUID();
  if (id !== remembered) {
    context.lasting.set("folder", id);
    context.emit("lost", {});
    return id;
  }
  const layout = new Layout(folder, manifest);
  for (const [url, files] of manifest.pages)
    if (files.some((file) => layout.inspect(url, file) !== "ours")) context.emit("lost", { url });
  return id;
}

/** Exports to a folder, with one Markdown file a page. */
export function folderHooks(
  template: string,
  context: Context | undefined,
): { exporter: Exporter } & Pick<Hooks, "on"> {
  let known: Manifest["pages"] = new Map();
  const redirected = new Set<string>();
  // A site may send a visitor away for a cookie, and back.
  const isBack = (url: string): unknown => redirected.delete(url) && context?.storage.delete(MOVED + url);
  const destination: Destination = {
    fileOf: manifestOf,
    onlyAdds: true,
    objectionTo,
    async prepare(folder, warn) {
      const id = await writing(folder, async () => {
        const manifest = await readManifest(folder);
        known = manifest.pages;
        // A folder for each run is meant to hold only that run's items.
        return context && !isTimed(template) ? reportLost(folder, manifest, context) : (manifest.id ?? randomUUID());
      });
      return async (items, { draft }) => {
        const moved: string[] = [];
        for await (const [key] of context?.storage.entries(MOVED) ?? []) moved.push(key.slice(MOVED.length));
        await publishFolder({ folder, items, moved, id, draft, warn });
      };
    },
  };
  return {
    exporter: diskExporter(template, destination, context),
    on: {
      // A page that has moved is not reported gone, but its old file would be a stale copy of the new one.
      requeue({ request, requeue: { url, redirects } }) {
        const status = url === request.url ? undefined : redirects?.at(-1)?.status;
        if ((status !== 301 && status !== 308) || !known.has(request.url)) return;
        redirected.add(request.url);
        context?.storage.set(MOVED + request.url, true);
      },
      response: ({ request, response }) => (response.status === 200 || response.status === 304) && isBack(request.url),
    },
  };
}
