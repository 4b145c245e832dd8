import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { Plugin } from "@crawl/core";
import { defineSpider } from "@crawl/spider";
import type { GetOutputFlags } from "../flags/get.ts";
import { printLines, warn } from "../terminal/print.ts";
import { usageError } from "../usage-error.ts";

export interface Item {
  url: string;
  markdown?: string | null;
}

type Write = (items: Item[], fail: (message: string) => void) => Promise<void>;

export const needsMarkdown = ({ output = [] }: GetOutputFlags): boolean =>
  output.some((name) => /(?:[/\\]|\.md(?:\.gz)?|llms(?:-full)?\.txt)$/i.test(name));

/** Control characters, which a plugin's document reader may return and a terminal would obey. */
const CONTROLS = /[^\P{Cc}\t\n]/gu;

function textWriter(outputs: string[]): Write {
  const other = outputs.find((name) => !/^-$|\.(?:md|markdown|txt)$/i.test(name));
  if (other) throw usageError(`--text writes Markdown alone, so its output must end in .md or .txt, not ${other}.`);
  return async (items, fail) => {
    for (const { url, markdown } of items) if (!markdown) fail(`${url} has no text.`);
    const text = items.flatMap(({ markdown }) => (markdown ? `${markdown.replace(CONTROLS, "")}\n` : [])).join("\n");
    for (const name of text ? outputs : []) {
      if (name === "-") await printLines([text], String);
      else await mkdir(dirname(name), { recursive: true }).then(() => writeFile(name, text));
    }
  };
}

const NO_NETWORK: Plugin = {
  name: "no-network",
  stage: "guard",
  fetch: async ({ url }) => ({ url, status: 200, headers: {}, body: new Uint8Array() }),
};

/** A spider that fetches nothing puts the items through the same exporters as a crawl's. */
async function exportItems(items: Item[], output: string[], plugins: readonly Plugin[]): Promise<void> {
  const { failure } = await defineSpider<unknown>({
    startUrls: ["https://get.invalid/"],
    obeyRobots: false,
    handlers: { parse: () => items },
    output,
    plugins: [
      NO_NETWORK,
      plugins.map(({ provides }, nth) => ({ name: `formats ${nth}`, provides: { formats: provides?.formats } })),
    ],
    logger: { debug() {}, info() {}, warn },
    handleSignals: false,
  }).start();
  if (failure) throw new Error(failure);
}

/** Makes the function that writes what `get` found. */
export function writerOf({ text, output }: GetOutputFlags, plugins: readonly Plugin[]): Write {
  if (text) return textWriter(output ?? ["-"]);
  if (output) return (items) => exportItems(items, output, plugins);
  return (items) => printLines(items, (item) => `${JSON.stringify(item, null, process.stdout.isTTY ? 2 : 0)}\n`);
}
