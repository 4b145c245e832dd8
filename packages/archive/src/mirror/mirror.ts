import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context, Extension } from "@crawl/core";
import { messageOf, optionError } from "../errors.ts";
import { Bodies } from "./bodies.ts";
import { Journal } from "./journal.ts";
import { type Manifest, readManifest } from "./manifest.ts";
import { publish } from "./publish.ts";
import { Saver } from "./saver.ts";

/** What `mirror` takes besides the folder. */
export interface MirrorOptions {
  /** For an incremental crawl: keeps the pages' originals, so that unchanged pages' links can follow the site. Default: false. */
  incremental?: boolean;
}

/** An incremental crawl passes unchanged pages by, so it has to be told which of them the copy lacks. Gives the copy's id. */
async function reportLost(root: string, manifest: Manifest, bodies: Bodies, context: Context): Promise<string> {
  const remembered = await context.lasting.get<string>("folder");
  // A crawl that was killed may not have written the manifest yet.
  const id = manifest.id ?? (context.resumed ? remembered : undefined) ?? randomUUID();
  if (id !== remembered) {
    context.lasting.set("folder", id);
    context.emit("lost", {});
  }
  for (const { url, digest, syntax, isAsset, file = "" } of manifest.saved.values())
    if (!isAsset && !existsSync(syntax ? bodies.pathOf(digest) : join(root, file))) context.emit("lost", { url });
  return id;
}

/**
 * Writes a copy of the pages and their assets that works from the disk. References to what was saved become relative,
 * and all others absolute. Use it after the plugins that follow links.
 *
 * ```ts
 * engine.use(http()).use(assets()).use(mirror("copy"));
 * ```
 */
export function mirror(root: string, { incremental = false }: MirrorOptions = {}): Extension {
  if (typeof root !== "string" || root === "") throw optionError("A mirror needs the name of a folder.");
  if (root.includes("{time}"))
    throw optionError(`${root}: a mirror is one folder that is kept up to date, so its name has no {time}.`);
  return {
    name: "mirror",
    needs: ["assets"],
    stage: "guard",
    async setup(context) {
      if (context.shared)
        throw optionError(
          "A mirror cannot be made with --redis, since no worker has every page. Use --warc, and then --replay with --mirror.",
        );
      const [journal, bodies] = [new Journal(context), new Bodies(root)];
      const saver = new Saver(context, root, journal, bodies);
      let manifest: Manifest;
      let id: string;
      let start: string | undefined;
      async function write(): Promise<void> {
        manifest = await publish({ root, id, journal, bodies, start, warn: context.logger.warn });
        const all = [...manifest.saved.values()];
        const pages = all.filter(({ isAsset }) => !isAsset).length;
        context.logger.info(`Wrote ${join(root, "index.html")}: pages ${pages}, assets ${all.length - pages}`);
      }
      return {
        fetch: (request, next) => saver.fetch(request, next),
        extract: (page, { links }) => saver.page(page, links),
        on: {
          seed({ url }) {
            start ??= url;
          },
          skip: ({ url, satisfied }) => satisfied && journal.unchanged(url),
          fail: ({ request, response }) =>
            [404, 410].includes(response?.status ?? 0) && request.method === undefined && journal.gone(request.url),
          item({ item }) {
            const { url, change } = Object(item);
            if (incremental && change === "gone" && URL.canParse(url)) journal.gone(url);
          },
        },
        exporter: {
          async open() {
            manifest = await readManifest(root, journal.keyOf);
            try {
              bodies.open();
            } catch (error) {
              throw optionError(`Cannot write the copy in ${root}: ${messageOf(error)}`);
            }
            id = incremental ? await reportLost(root, manifest, bodies, context) : (manifest.id ?? randomUUID());
          },
          write() {},
          // It keeps no position, but this makes a resumed crawl insist on the same outputs.
          sync: () => undefined,
          publish: write,
          salvage: () => manifest.saved.size === 0 && write(),
          close({ resumable }) {
            const kept = incremental ? [...manifest.saved.values()].filter(({ syntax }) => syntax) : [];
            if (!resumable) bodies.keepOnly(new Set(kept.map(({ digest }) => digest)));
          },
        },
      };
    },
  };
}
