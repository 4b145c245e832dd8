// Puts a file at a path that the user named, where something else may be already.
import { createHash } from "node:crypto";
import { createReadStream, existsSync, renameSync } from "node:fs";
import { link, lstat, mkdir, rm } from "node:fs/promises";
import { join } from "node:path";

/** In bytes. macOS allows a whole path 1,024. */
const LONGEST_PATH = 700;

/** Gives false if `path` is too long, or a file or a symbolic link is in the way. A link could lead out of `dir`. */
export async function makeSubfolders(dir: string, path: string): Promise<boolean> {
  if (Buffer.byteLength(path) > LONGEST_PATH) return false;
  let folder = dir;
  for (const name of path.split("/").slice(0, -1)) {
    folder = join(folder, name);
    await mkdir(folder).catch((error) => error.code === "EEXIST" || Promise.reject(error));
    if (!(await lstat(folder)).isDirectory()) return false;
  }
  return true;
}

/** Gives false if something is at `to`. A hard link, unlike a rename, fails then, even if two workers try at once. */
export async function moveIfFree(from: string, to: string): Promise<boolean> {
  try {
    await link(from, to);
  } catch {
    if (existsSync(to)) return false;
    // Some file systems, such as FAT, have no hard links.
    renameSync(from, to);
  }
  await rm(from, { force: true });
  return true;
}

/** Gives `undefined` for what cannot be read, such as a folder. */
export async function sha256Of(path: string): Promise<string | undefined> {
  try {
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(path)) hash.update(chunk);
    return hash.digest("hex");
  } catch {
    return undefined;
  }
}
