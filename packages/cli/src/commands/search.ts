import { setFlagsFromString } from "node:v8";
import { printable } from "@crawl/core";
import { type SearchHit, search as searchFile } from "@crawl/exporters";
import type { SearchFlags } from "../flags/search.ts";
import { printLines, warn } from "../terminal/print.ts";

function linesOf({ url, trail, snippet }: SearchHit): string {
  const lines = [url ?? "(no url)", `  ${trail.join(" > ")}`, `  ${snippet}`].filter((line) => line.trim());
  return `${lines.map(printable).join("\n")}\n\n`;
}

export async function search(file: string, words: string[], { limit, json }: SearchFlags): Promise<number> {
  // For one short query, V8 would spend twice as long on optimising SQLite's WebAssembly as on running it.
  setFlagsFromString("--wasm-tiering-budget=500000000");
  const hits = await searchFile(file, words.join(" "), { limit, onWarning: ({ message }) => warn(message) });
  if (hits.length === 0) warn(`Nothing in ${file} has any of these words.`);
  await printLines(hits, json ? ({ item }) => `${JSON.stringify(item)}\n` : linesOf);
  return 0;
}
