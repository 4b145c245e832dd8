import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { defineConfig } from "tsup";

/**
 * Files that are built as extra entries, which puts their code in files of its own. A user's bundler can then leave out
 * the rest of the package: reading sitemaps does not bring the writer, with its `node:fs`.
 */
const KEPT_APART: Record<string, string[]> = { "@crawl/sitemap": ["src/read/parse.ts", "src/walk/walk.ts"] };

// Run from a package's folder: each subpath that it exports is built from the source file of that name.
const { name, exports } = JSON.parse(readFileSync("package.json", "utf8"));
const exported = Object.keys(exports ?? { ".": {} }).map((subpath) => `src/${subpath.slice(2) || "index"}.ts`);
const workers = readdirSync("src").flatMap((file) => (file.endsWith(".worker.ts") ? [`src/${file}`] : []));
const files = [...exported, ...workers, ...(KEPT_APART[name] ?? [])];

export default defineConfig({
  entry: Object.fromEntries(files.map((file) => [basename(file, ".ts"), file])),
  external: [/^#/],
  format: "esm",
  target: "node20",
  // The declarations beside the output are written by scripts/build-types.js.
  clean: ["!**/*.d.ts"],
  removeNodeProtocol: false,
  // esbuild otherwise keeps the first folder that it saw, and scripts/build-code.js goes from one to the next.
  esbuildOptions(options) {
    options.absWorkingDir = process.cwd();
  },
});
