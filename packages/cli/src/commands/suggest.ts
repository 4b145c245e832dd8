import { inspectPages, type SuggestOptions, suggest as suggestFor } from "@crawl/jobs";
import { addressOf, withoutCredentials } from "@crawl/jobs/address";
import type { SuggestFlags } from "../flags/suggest.ts";
import { printLines, warn } from "../terminal/print.ts";
import { shellWord, suggestionLines } from "../terminal/suggestion.ts";
import { fetchOptions, type GetFlags, pageOf } from "./get.ts";

const NOTHING =
  "The page has no repeated records and no structured data. Name a value that it shows with --example NAME=VALUE, " +
  "or try --render if scripts build it.";

/** The `crawl get` that reads a page as it was read here. Flags that may hold secrets are not repeated. */
function getCommand(
  given: string,
  isSaved: boolean,
  { base, render, parser, charset, replay, offline, cache }: GetFlags,
): string {
  const address = (text: string) => withoutCredentials(addressOf(text));
  const valued = Object.entries({ base: base && address(base), parser, charset });
  const flags = valued.flatMap(([name, value]) => (value ? [`--${name}`, value] : []));
  const stored = replay ? ["--replay", ...replay] : offline && cache ? ["--cache", cache, "--offline"] : [];
  return ["crawl", "get", isSaved ? given : address(given), ...flags, ...(render ? ["--render"] : []), ...stored]
    .map(shellWord)
    .join(" ");
}

export async function suggest(given: [string, ...string[]], flags: GetFlags & SuggestFlags): Promise<number> {
  const pages = given.map((source) => pageOf(source, flags.base));
  const options: SuggestOptions = { ...(await fetchOptions(flags)), examples: flags.example };
  if (flags.json) {
    const selectors = await suggestFor(pages, options);
    if (Object.keys(selectors.fields).length === 0) warn(NOTHING);
    await printLines([selectors], (value) => `${JSON.stringify(value, null, process.stdout.isTTY ? 2 : 0)}\n`);
    return 0;
  }
  const start = getCommand(given[0], typeof pages[0] !== "string", flags);
  const lines = suggestionLines(await inspectPages(pages, options), start, flags.example !== undefined);
  if (lines.length === 0) warn(NOTHING);
  await printLines(lines, (line) => `${line}\n`);
  return 0;
}
