import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "tsup";

// Run from a package's folder: each subpath that it exports is built from the source file of that name.
const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const names = Object.keys(exports ?? { ".": {} }).map((subpath) => subpath.slice(2) || "index");
const workers = readdirSync("src").filter((file) => file.endsWith(".worker.ts"));

export default defineConfig({
  entry: [...names.map((name) => `src/${name}.ts`), ...workers.map((file) => `src/${file}`)],
  external: [/^#/],
  format: "esm",
  target: "node20",
  // The declarations beside the output are written by scripts/build-types.js.
  clean: ["!**/*.d.ts"],
  removeNodeProtocol: false,
});
