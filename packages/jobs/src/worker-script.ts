import { existsSync } from "node:fs";

/** The built script of a worker. A bundled program has none, and does all its work on the main thread. */
export function workerScript(name: string): URL | undefined {
  // This relative path works from both src and dist.
  const script = import.meta.url ? new URL(`../dist/${name}.worker.js`, import.meta.url) : undefined;
  return script && existsSync(script) ? script : undefined;
}
