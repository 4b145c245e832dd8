import { createReadStream, createWriteStream } from "node:fs";
import { appendFile, mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { MAX_ENTRIES } from "../protocol.ts";
import { asUri, type EntryToWrite, entryXml, escapeXml, NAMESPACES } from "./entry-xml.ts";

/** The options of `writeSitemaps`. */
export interface WriteSitemapsOptions {
  /** The address at which the folder will be served. An index lists its parts under it. */
  baseUrl: string | URL;
  /** Whether the parts of an index are compressed. `sitemap.xml` itself never is. Default: false. */
  gzip?: boolean;
}

/** What `writeSitemaps` wrote. */
export interface WrittenSitemaps {
  /** The files' paths, with `sitemap.xml` first. */
  files: string[];
  urls: number;
}

/** The name of the file to give to search engines. */
export const MAIN_FILE = "sitemap.xml";

const PART_NAME = /^sitemap-part-\d+\.xml(?:\.gz)?$/;
const DRAFTS_NAME = /^\.sitemap-draft-\w{6}$/;
const HOUR_MS = 3_600_000;
const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';
const OPEN = `${DECLARATION}<urlset${Object.entries(NAMESPACES)
  .map(([name, uri]) => ` ${name}="${uri}"`)
  .join("")}>\n`;
const CLOSE = "</urlset>\n";
/** The bytes available for entries. It takes 50 MB as 50,000,000 bytes, the smaller of its two readings. */
const ROOM = 50_000_000 - OPEN.length - CLOSE.length;
const BUFFER = 256 * 1024;

/** Checks a `baseUrl`, and spells it as a folder. */
export function folderUrl(baseUrl: string | URL): string {
  const url = URL.parse(String(baseUrl));
  if (url?.protocol === "http:" || url?.protocol === "https:") return url.origin + url.pathname.replace(/\/?$/, "/");
  throw new TypeError(
    `A sitemap's baseUrl is where its folder will be served, such as https://example.com/, not "${baseUrl}"`,
  );
}

/**
 * Streams entries into `sitemap.xml` in `dir`, which becomes an index of parts past 50,000 URLs or 50 MB. The earlier
 * files are replaced only once all are written, and stay as they were if an entry is invalid or `entries` throws.
 *
 * ```ts
 * await writeSitemaps([{ loc: "/about", lastmod: new Date() }], "public", { baseUrl: "https://example.com/" });
 * ```
 */
export async function writeSitemaps(
  entries: Iterable<EntryToWrite> | AsyncIterable<EntryToWrite>,
  dir: string,
  options: WriteSitemapsOptions,
): Promise<WrittenSitemaps> {
  const base = folderUrl(options?.baseUrl);
  if (typeof entries === "string")
    throw new TypeError("writeSitemaps takes a list or a stream of entries, not one URL");
  await mkdir(dir, { recursive: true });
  const drafts = await mkdtemp(join(dir, ".sitemap-draft-"));
  try {
    const { names, urls } = await writeParts(entries, drafts, base);
    let parts: string[] = [];
    if (names.length === 1) await rename(join(drafts, names[0] as string), join(drafts, MAIN_FILE));
    else parts = await writeIndex(names, drafts, base, options.gzip);
    // In this order, the index that is being served never names a part that is missing.
    for (const name of [...parts, MAIN_FILE]) await rename(join(drafts, name), join(dir, name));
    await removeLeftovers(dir, parts);
    return { files: [MAIN_FILE, ...parts].map((name) => join(dir, name)), urls };
  } finally {
    await rm(drafts, { recursive: true, force: true });
  }
}

/** Removes the parts of an earlier index, and the drafts of a process that was killed. */
async function removeLeftovers(dir: string, parts: readonly string[]): Promise<void> {
  for (const name of await readdir(dir)) {
    const path = join(dir, name);
    const draft = DRAFTS_NAME.test(name) && (await stat(path).catch(() => undefined));
    // A fresh draft may be that of another worker.
    const isStale = draft ? Date.now() - draft.mtimeMs > HOUR_MS : PART_NAME.test(name) && !parts.includes(name);
    if (isStale) await rm(path, { recursive: true, force: true });
  }
}

async function writeParts(
  entries: Iterable<EntryToWrite> | AsyncIterable<EntryToWrite>,
  dir: string,
  base: string,
): Promise<{ names: string[]; urls: number }> {
  const names: string[] = [];
  let part = { urls: 0, bytes: 0 };
  let urls = 0;
  let unwritten = OPEN;
  const nameNow = (): string => `sitemap-part-${names.length + 1}.xml`;
  async function flush(): Promise<void> {
    await appendFile(join(dir, nameNow()), unwritten);
    unwritten = "";
  }
  async function endPart(): Promise<void> {
    unwritten += CLOSE;
    await flush();
    names.push(nameNow());
    unwritten = OPEN;
    part = { urls: 0, bytes: 0 };
  }
  for await (const entry of entries) {
    const { xml, bytes } = measured(entry, base, ++urls);
    if (part.urls === MAX_ENTRIES || part.bytes + bytes > ROOM) await endPart();
    part.urls++;
    part.bytes += bytes;
    unwritten += xml;
    if (unwritten.length >= BUFFER) await flush();
  }
  await endPart();
  return { names, urls };
}

function measured(entry: EntryToWrite, base: string, position: number): { xml: string; bytes: number } {
  try {
    const xml = entryXml(entry, base);
    const bytes = Buffer.byteLength(xml);
    if (bytes > ROOM) throw new TypeError("it is over 50 MB by itself");
    return { xml, bytes };
  } catch (cause) {
    throw new TypeError(`Cannot write entry ${position} of the sitemap: ${(cause as Error).message}`, { cause });
  }
}

/** Gives the parts' final names. */
async function writeIndex(names: string[], dir: string, base: string, gzip = false): Promise<string[]> {
  for (const path of gzip ? names.map((name) => join(dir, name)) : []) {
    await pipeline(createReadStream(path), createGzip(), createWriteStream(`${path}.gz`));
  }
  const parts = names.map((name) => (gzip ? `${name}.gz` : name));
  const lines = parts.map((name) => `<sitemap><loc>${escapeXml(asUri(base + name))}</loc></sitemap>\n`).join("");
  await writeFile(
    join(dir, MAIN_FILE),
    `${DECLARATION}<sitemapindex xmlns="${NAMESPACES.xmlns}">\n${lines}</sitemapindex>\n`,
  );
  return parts;
}
