import { readdirSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";

/** A file's real path; or a folder; or a symbolic link that leads out of the site, which is never followed. */
export type Entry = { path: string } | "folder" | "outside";

/**
 * Everything in a folder, by its path from there, such as `guide/index.html`. Requests are answered from this list,
 * so no URL ever becomes a path, and letter case counts on any file system, as it does on a server.
 */
export function listFolder(dir: string): Map<string, Entry> {
  const root = realpathSync(dir);
  const inside = root.endsWith(sep) ? root : root + sep;
  const entries = new Map<string, Entry>();

  function list(folder: string, prefix: string, above: string[]): void {
    for (const child of readdirSync(folder, { withFileTypes: true })) {
      const name = prefix + child.name;
      const path = child.isSymbolicLink() ? resolveLink(join(folder, child.name)) : join(folder, child.name);
      if (path === undefined) continue;
      if (!(path + sep).startsWith(inside)) {
        entries.set(name, "outside");
        continue;
      }
      const kind = child.isSymbolicLink() ? statSync(path) : child;
      if (kind.isFile()) entries.set(name, { path });
      else if (kind.isDirectory() && !above.includes(path)) {
        entries.set(name, "folder");
        list(path, `${name}/`, [...above, path]);
      }
    }
  }
  list(root, "", [root]);
  return entries;
}

/** A link that dangles or loops is no file. */
function resolveLink(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}
