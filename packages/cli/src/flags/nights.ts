import type { SpiderOptions } from "@crawl/spider";
import { type Command, Option } from "commander";
import { usageError } from "../usage-error.ts";
import { atLeast, fraction, many, over, text } from "./values.ts";

export interface NightFlags {
  key?: string[];
  ignoreField?: string[];
  snapshot?: string;
  checks?: boolean;
  minItems?: number;
  require?: string[];
  maxGone?: number;
  accept?: boolean;
  repair?: boolean;
}

export const nightFlags = (command: Command): Command =>
  command
    .optionsGroup("Changes (with --incremental):")
    .option(
      "--key <field>",
      "give the changes of items, known by this field, not those of pages; repeatable",
      many(text),
    )
    .option("--ignore-field <name>", "a field whose changes do not count; repeatable", many(text))
    .option("--snapshot <file>", "also write the whole current table")
    .optionsGroup("Checks (a held run publishes nothing, and exits 4):")
    .option("--min-items <n>", "hold a run that has fewer items", atLeast(0))
    .option("--require <field>", "hold a run unless nine items in ten have this field; repeatable", many(text))
    .option("--max-gone <share>", "with --state: hold a run that has lost more of its items (default: 0.5)", fraction)
    .option("--accept", "publish this run, or the one just held, whatever the checks say")
    .option("--repair", "if a field or --each went empty, use a new selector that gives the last run's values")
    .addOption(new Option("--no-checks", "hold no run").conflicts(["minItems", "require", "maxGone"]));

/** These flags and `--incremental`, over a spider's own options. */
export function nightOptions(
  flags: NightFlags & { incremental?: boolean; maxAge?: number },
  own: SpiderOptions<unknown>,
): SpiderOptions<unknown> {
  const { key, ignoreField, maxAge, snapshot, minItems, require, maxGone, accept } = flags;
  const wanted = own.incremental || flags.incremental;
  for (const [flag, value] of Object.entries({ "--max-age": maxAge, "--key": key, "--ignore-field": ignoreField }))
    if (!wanted && value !== undefined) throw usageError(`${flag} has no effect without --incremental.`);
  return {
    incremental: wanted && (over(wanted, { maxAgeMs: maxAge, key, ignoreFields: ignoreField }) ?? true),
    checks: flags.checks === false ? false : over(own.checks, { minItems, require, maxGone }),
    snapshot,
    accept,
  };
}
