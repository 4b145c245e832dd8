import { type Command, InvalidArgumentError } from "commander";

export interface SuggestFlags {
  example?: Record<string, string | string[]>;
  json?: boolean;
}

function examples(value: string, earlier: SuggestFlags["example"] = {}): SuggestFlags["example"] {
  const [, name, isList, text] = /^\s*([^=[\]]+?)\s*(\[\])?\s*=\s*(\S.*)$/s.exec(value) ?? [];
  if (!name || !text) throw new InvalidArgumentError("Write it as NAME=VALUE, with a value that the page shows.");
  const before = Object.hasOwn(earlier, name) ? earlier[name] : undefined;
  if (name === "url") throw new InvalidArgumentError('An item already has "url". Give the field another name.');
  if (before !== undefined && !(isList && Array.isArray(before)))
    throw new InvalidArgumentError(`"${name}" has an example already. For a list, write each as ${name}[]=VALUE.`);
  return { ...earlier, [name]: isList ? [before ?? [], text].flat() : text };
}

export const suggestFlags = (command: Command): Command =>
  command
    .option(
      "--example <name=value>",
      "a value that the first page shows, to find a selector for; NAME[]= for a list; repeatable",
      examples,
    )
    .option("--json", "print only { each, fields }");
