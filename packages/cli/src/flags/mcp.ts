import type { Command } from "commander";
import { atLeast, duration, many, text } from "./values.ts";

export interface McpFlags {
  index?: string;
  origin?: string[];
  maxChars?: number;
  maxPages?: number;
  maxTime?: number;
}

/** Flags that mean something else here, since no address from an agent is trusted as a start URL is. */
const REWORDED: Record<string, string> = {
  "--header": "send this header, to each --origin alone; repeatable",
  "--cookies": "send the cookies of a cookies.txt, to each --origin alone",
  "--allow-private": "let the agent reach private addresses, such as localhost",
};

/** Add them after the flags for requests. */
export function mcpFlags(command: Command): Command {
  for (const option of command.options) option.description = REWORDED[option.long ?? ""] ?? option.description;
  return command
    .optionsGroup("Tools:")
    .option("--index <file.sqlite>", "add the tool search, over this output of a crawl")
    .option("--origin <url>", "a site that gets --header and --cookies; repeatable", many(text))
    .option("--max-chars <n>", "the longest answer; the rest comes in further parts (default: 20000)", atLeast(1000))
    .option("--max-pages <n>", "the most that one call may fetch (default: 200)", atLeast(1))
    .option("--max-time <duration>", "the time allowed for one call (default: 50s)", duration);
}
