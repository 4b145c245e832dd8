import { type Command, InvalidArgumentError } from "commander";
import { atLeast, many } from "./values.ts";

export interface RunFlags {
  arg?: [name: string, value: string][];
  threads?: number;
}

function argument(text: string): [string, string] {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("Write it as name=value.");
  return [text.slice(0, at), text.slice(at + 1)];
}

export const runFlags = (command: Command): Command =>
  command
    .optionsGroup("Spider:")
    .option("-a, --arg <name=value>", "for a file whose default export is a function; repeatable", many(argument))
    .option(
      "--threads <n>",
      "also run handlers on this many threads, which share no variables (default: 0)",
      atLeast(0),
    );
