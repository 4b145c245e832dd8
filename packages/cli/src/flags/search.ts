import type { Command } from "commander";
import { atLeast } from "./values.ts";

export interface SearchFlags {
  limit?: number;
  json?: boolean;
}

export const searchFlags = (command: Command): Command =>
  command
    .option("--limit <n>", "the most results (default: 10)", atLeast(1))
    .option("--json", "print the items as JSON Lines, best first");
