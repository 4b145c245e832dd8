import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Layout } from "@crawl/html/paths";
import type { Bodies } from "./bodies.ts";
import { Disk } from "./disk.ts";
import type { Journal } from "./journal.ts";
import { Links, relativeUrl } from "./links.ts";
import { type Manifest, readManifest, type Saved, writeManifest } from "./manifest.ts";
import { place } from "./places.ts";

const INDEX = "index.html";

interface Publishing {
  root: string;
  id: string;
  journal: Journal;
  bodies: Bodies;
  /** The first start URL, if there is one. */
  start: string | undefined;
  warn: (message: string) => void;
}

const filesOf = ({ saved }: Manifest): Set<string> => new Set([...saved.values()].flatMap(({ file }) => file ?? []));

/** Makes the copy from the saved bodies. Each file is replaced whole, and the whole can be repeated after a kill. */
export async function publish({ root, id, journal, bodies, start, warn }: Publishing): Promise<Manifest> {
  const manifest: Manifest = { ...(await readManifest(root, journal.keyOf)), id };
  const before = filesOf(manifest);
  const fresh = await journal.applyTo(manifest);
  const disk = new Disk(root, bodies);
  const kept = filesOf(manifest);
  // Files are removed while the manifest still lists them, and listed before they are written.
  for (const file of before) if (!kept.has(file)) disk.remove(file);
  if (manifest.hasSignpost) disk.remove(INDEX);
  const hasBody = ({ digest }: Saved): boolean => existsSync(bodies.pathOf(digest));
  for (const [key, saved] of manifest.saved) {
    if (hasBody(saved) || (saved.file && existsSync(join(root, saved.file)))) continue;
    if (fresh.has(saved)) warn(`${saved.url} is not in the copy, since its body was removed from ${root}.`);
    manifest.saved.delete(key);
  }
  const layout = new Layout(root, kept);
  place(manifest, layout);
  const links = new Links(manifest, journal.keyOf);
  const front = (start && links.find(start)?.[0]) || [...manifest.saved.values()].find(({ isAsset }) => !isAsset);
  manifest.hasSignpost = front !== undefined && !filesOf(manifest).has(INDEX) && layout.kindOf(INDEX) === "missing";
  writeManifest(root, manifest, bodies.draft());

  let knowsAllReferences = true;
  let count = 0;
  for (const saved of manifest.saved.values()) {
    const [file, body] = [saved.file as string, bodies.pathOf(saved.digest)];
    if (!hasBody(saved)) knowsAllReferences &&= !saved.syntax;
    else if (saved.syntax) disk.write(file, links.rewritten(saved, readFileSync(body)));
    else if (fresh.has(saved)) disk.copy(file, body);
    if (++count % 100 === 0) await new Promise(setImmediate);
  }
  if (manifest.hasSignpost) disk.write(INDEX, signpost(relativeUrl(INDEX, front?.file as string)));

  const unused = [...manifest.saved].filter(
    ([, saved]) => saved.isAsset && !fresh.has(saved) && !links.used.has(saved),
  );
  if (!knowsAllReferences || unused.length === 0) return manifest;
  for (const [key] of unused) manifest.saved.delete(key);
  const left = filesOf(manifest);
  for (const [, { file = "" }] of unused) if (!left.has(file)) disk.remove(file);
  writeManifest(root, manifest, bodies.draft());
  return manifest;
}

const signpost = (href: string): Buffer =>
  Buffer.from(
    `<!doctype html>\n<meta http-equiv="refresh" content="0; url=${href}">\n<title>Start page</title>\n<a href="${href}">Start page</a>\n`,
  );
