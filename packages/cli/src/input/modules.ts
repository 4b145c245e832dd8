import { createRequire } from "node:module";
import { resolve } from "node:path";
import { createJiti } from "jiti";

/** What a spider or a plugin may import even from a folder with no node_modules. */
const PACKAGES = [
  ..."audit core exporters extract files html html/dom html/markdown html/values http jobs link-extractor".split(" "),
  ..."link-extractor/plugin report robots robots/plugin sitemap sitemap/plugin spider spider/testing".split(" "),
  ..."spider/threads store".split(" "),
].map((name) => `@crawl/${name}`);

function isInstalledFor(file: string, name: string): boolean {
  try {
    return Boolean(createRequire(file).resolve(name));
  } catch {
    return false;
  }
}

/**
 * Loads JavaScript or TypeScript as a file at `from` would import it. It gets the `@crawl/*` packages that its project
 * has installed, and the command's own for any others.
 */
export function importerAt(from: string): ReturnType<typeof createJiti> {
  const file = resolve(from);
  const require = createRequire(import.meta.url);
  const virtualModules = {};
  // Each is loaded only if it is imported.
  for (const name of PACKAGES.filter((each) => !isInstalledFor(file, each)))
    Object.defineProperty(virtualModules, name, { get: () => require(name) });
  return createJiti(file, { virtualModules, fsCache: false });
}
