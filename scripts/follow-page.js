import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "./workspace.js";

const literally = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
/** A shown line, where a time may differ and `…` stands for anything. */
const patternOf = (line) =>
  new RegExp(
    literally(line)
      .replace(/in \d+\\\.\d s/, "in \\S+ s")
      .replaceAll("…", ".*"),
  );

/**
 * Does what a page of the manual says, in a folder: it saves each block that starts with a file's name, runs each
 * shell block, and looks in what that printed for each line of a text block. `places` are the texts to replace.
 */
export async function followPage(page, folder, places) {
  const text = Object.entries(places).reduce((all, [from, to]) => all.replaceAll(from, to), readFileSync(page, "utf8"));
  let printed = "";
  for (const [, language, code] of text.matchAll(/^```(\w+)\n([\s\S]*?)^```/gm)) {
    if (language === "ts") writeFileSync(join(folder, /^\/\/ (\S+)/.exec(code)[1]), code);
    else if (language === "text") for (const line of code.match(/.+/g)) assert.match(printed, patternOf(line));
    // The caller serves the demo site.
    else if (!code.includes("site/server.js"))
      printed = await run(
        folder,
        "env",
        "-u",
        "NODE_TEST_CONTEXT",
        "bash",
        "-euo",
        "pipefail",
        "-c",
        `exec 2>&1\n${code}`,
      );
  }
}
