// Writes every package's dist/*.d.ts. One program serves them all, and checks nothing: `npm run typecheck` does that.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { rollup } from "rollup";
import { dts } from "rollup-plugin-dts";
import ts from "typescript";
import { packages, root } from "./workspace.js";

const libraries = packages.filter(({ manifest }) => manifest.exports);
const namesOf = ({ exports }) => Object.keys(exports).map((subpath) => subpath.slice(2) || "index");
const scratch = join(root, "node_modules/.cache/crawl-types");

function emitDeclarations() {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const entries = libraries.flatMap(({ folder, manifest }) =>
    namesOf(manifest).map((name) => join(folder, "src", `${name}.ts`)),
  );
  const output = { outDir: scratch, rootDir: join(root, "packages"), declaration: true, emitDeclarationOnly: true };
  const { diagnostics } = ts.createProgram(entries, { ...options, ...output, noEmit: false, noCheck: true }).emit();
  const host = { getCanonicalFileName: String, getCurrentDirectory: () => root, getNewLine: () => "\n" };
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, host));
}

/** Joins a package's declarations, leaving out those that no export reaches. */
async function bundle({ id, folder, manifest }) {
  const dir = join(folder, "dist");
  mkdirSync(dir, { recursive: true });
  for (const file of readdirSync(dir)) if (file.endsWith(".d.ts")) rmSync(join(dir, file));
  const siblings = {
    name: "siblings",
    resolveId(source, importer) {
      if (!importer) return source;
      return source.startsWith(".") && resolve(importer, "..", source.replace(/\.ts$/, ".d.ts"));
    },
  };
  const input = Object.fromEntries(namesOf(manifest).map((name) => [name, join(scratch, id, "src", `${name}.d.ts`)]));
  const build = await rollup({ input, plugins: [siblings, dts()], logLevel: "silent" });
  await build.write({ dir, entryFileNames: "[name].d.ts", chunkFileNames: "shared-[hash].d.ts" });
}

rmSync(scratch, { recursive: true, force: true });
emitDeclarations();
await Promise.all(libraries.map(bundle));
