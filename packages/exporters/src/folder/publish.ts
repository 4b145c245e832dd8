import { mkdir, readFile, rm, rmdir, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { byPlainness } from "@crawl/html/paths";
import { ifMissing } from "../errors.ts";
import { replace } from "../files/replace.ts";
import { linesOf, type Source } from "../formats/source.ts";
import { fingerprintOf, folderAddressOf, isGone, noTextWarning, saysNothing } from "../pages.ts";
import { documentOf } from "./document.ts";
import { Layout } from "./layout.ts";
import { type Manifest, readManifest, writeManifest } from "./manifest.ts";
import { findTwins } from "./twins.ts";

/** Files written at once. Each waits for the disk, and each has a draft. */
const WRITERS = 8;

export interface Publication {
  folder: string;
  items: Source;
  /** The URLs that have moved for good. */
  moved: string[];
  id: string;
  draft: string;
  warn: (message: string) => void;
}

type Item = Record<string, unknown> & { url: string };
type Document = [file: string, text: string];

async function* itemsOf(source: Source): AsyncGenerator<Item> {
  for await (const piece of source()) for (const line of linesOf(piece)) yield JSON.parse(line);
}

const needsFile = (item: Item): boolean => !isGone(item) && !saysNothing(item);

/** How many files each page needs, the fingerprints of those that may have a twin, and the pages with no text. */
async function survey(items: Source, moved: readonly string[]) {
  const counts = new Map<string, number>();
  const fingerprints = new Map<string, string | null>(moved.map((url) => [url, null]));
  const empty: string[] = [];
  for await (const item of itemsOf(items)) {
    const { url } = item;
    const address = folderAddressOf(url);
    const isOnly = !counts.has(url) && needsFile(item) && typeof item.markdown === "string";
    if (address) fingerprints.set(url, isOnly ? fingerprintOf(documentOf(item), address) : null);
    if (saysNothing(item)) empty.push(url);
    counts.set(url, (counts.get(url) ?? 0) + Number(needsFile(item)));
  }
  return { counts, fingerprints, empty };
}

/**
 * Brings a folder up to date with a crawl's items. The manifest names a file before it is written and until it has
 * been removed, so after a kill at any point, doing it all again gives the same folder.
 */
export async function publishFolder({ folder, items, moved, id, draft, warn }: Publication): Promise<void> {
  const { counts, fingerprints, empty } = await survey(items, moved);
  if (empty.length > 0) warn(`${folder}: ${noTextWarning(empty.sort())}`);
  const manifest = { ...(await readManifest(folder)), id };
  const layout = new Layout(folder, manifest);
  manifest.host ??= onlyHost(counts);
  const { sharing, copies } = await findTwins(folder, manifest, layout, fingerprints);
  for (const url of sharing) counts.set(url, 0);
  for (const url of copies.keys()) counts.set(url, 1);
  for (const url of [...counts.keys()].sort(byPlainness)) {
    const files = (manifest.pages.get(url) ?? []).filter((file) => {
      if (layout.inspect(url, file) !== "foreign") return true;
      warn(`${join(folder, file)} is no longer the file that was written for ${url}, and is left alone.`);
      return false;
    });
    while (files.length < (counts.get(url) ?? 0)) files.push(layout.assign(url, manifest.host, ".md", files.length));
    manifest.pages.set(url, files);
  }
  await writeManifest(folder, manifest, draft);
  const copied = Array.from(copies, ([url, text]): Document => [manifest.pages.get(url)?.[0] as string, text]);
  await writeAll(folder, copied.values(), draft);

  // A moved page stays in the manifest. Should it come back, its file is then known to be missing.
  for (const url of moved.filter((each) => !counts.has(each)))
    for (const file of manifest.pages.get(url) ?? [])
      if (layout.inspect(url, file) === "ours") await remove(folder, file);
  let shrunk = false;
  for (const [url, count] of counts) {
    const surplus = manifest.pages.get(url)?.splice(count) ?? [];
    for (const file of surplus) await remove(folder, file);
    if (count === 0 && !sharing.has(url)) manifest.pages.delete(url);
    shrunk ||= count === 0 || surplus.length > 0;
  }
  await writeAll(folder, documentsOf(items, manifest, sharing), draft);
  if (shrunk) await writeManifest(folder, manifest, draft);
}

/** Settled by the first pages that a folder gets, so that no file moves later. */
function onlyHost(counts: Map<string, number>): string | undefined {
  const hosts = new Set([...counts].flatMap(([url, count]) => (count > 0 ? new URL(url).host : [])));
  return hosts.size > 1 ? "" : [...hosts][0];
}

async function* documentsOf(
  items: Source,
  { pages }: Manifest,
  sharing: ReadonlySet<string>,
): AsyncGenerator<Document> {
  const written = new Map<string, number>();
  for await (const item of itemsOf(items)) {
    if (!needsFile(item) || sharing.has(item.url)) continue;
    const nth = written.get(item.url) ?? 0;
    written.set(item.url, nth + 1);
    yield [pages.get(item.url)?.[nth] as string, documentOf(item)];
  }
}

async function writeAll(
  folder: string,
  documents: AsyncIterable<Document> | IterableIterator<Document>,
  drafts: string,
): Promise<void> {
  async function work(draft: string): Promise<void> {
    await rm(draft, { force: true });
    for await (const [file, text] of documents) {
      const path = join(folder, file);
      // An unchanged file keeps its time, for the tools that watch the folder.
      if ((await readFile(path, "utf8").catch(ifMissing)) === text) continue;
      await mkdir(dirname(path), { recursive: true });
      await replace(path, draft, ({ flags, ...options }) => writeFile(draft, text, { flag: flags, ...options }));
    }
  }
  const results = await Promise.allSettled(Array.from({ length: WRITERS }, (_, n) => work(`${drafts}.${n}`)));
  for (const result of results) if (result.status === "rejected") throw result.reason;
}

/** Removes a file, and the folders that this leaves empty. */
async function remove(root: string, file: string): Promise<void> {
  await rm(join(root, file), { force: true });
  for (let folder = posix.dirname(file); folder !== "."; folder = posix.dirname(folder))
    await rmdir(join(root, folder)).catch(() => {});
}
