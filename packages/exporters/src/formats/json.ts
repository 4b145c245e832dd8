import { type Format, linesOf } from "./source.ts";

export interface JsonOptions {
  /** Spaces for each level. Default: 0, which puts each item on one line. */
  indent?: number;
}

export const jsonLines = (): Format => (source) => source();

export function json({ indent = 0 }: JsonOptions): Format {
  const indented = (line: string): string =>
    indent ? JSON.stringify([JSON.parse(line)], null, indent).slice(2, -2) : line;
  return async function* (source) {
    let before = "[\n";
    for await (const piece of source()) {
      yield before + linesOf(piece).map(indented).join(",\n");
      before = ",\n";
    }
    yield before === "[\n" ? "[]\n" : "\n]\n";
  };
}
