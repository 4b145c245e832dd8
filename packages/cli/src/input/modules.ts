import { createRequire } from "node:module";
import { resolve } from "node:path";
import { createJiti } from "jiti";

function isInstalledFor(file: string, name: string): boolean {
  try {
    return Boolean(createRequire(file).resolve(name));
  } catch {
    return false;
  }
}

/**
 * Loads JavaScript or TypeScript as a file at `from` would import it. It gets the `@crawl/*` packages that its project
 * has installed, and the command's own for any others, so it runs even in a folder with no node_modules.
 */
export function importerAt(from: string): ReturnType<typeof createJiti> {
  const file = resolve(from);
  const require = createRequire(import.meta.url);
  const isLent = (name: string): boolean =>
    name.startsWith("@crawl/") && !isInstalledFor(file, name) && isInstalledFor(import.meta.url, name);
  // jiti asks this object about each import. A proxy needs no list of packages, and loads only those that are used.
  const virtualModules = new Proxy(
    {},
    { has: (_, name) => isLent(String(name)), get: (_, name) => require(String(name)) },
  );
  return createJiti(file, { virtualModules, fsCache: false });
}
