import { type Command, Option } from "commander";
import { many, text } from "./values.ts";

export interface GetOutputFlags {
  text?: boolean;
  output?: string[];
}

export const getOutputFlags = (command: Command): Command =>
  command
    .optionsGroup("Output:")
    .addOption(new Option("--text", "print the Markdown alone").implies({ markdown: true }))
    .option("-o, --output <file>", "write to a file or a folder, in any format of a crawl's; repeatable", many(text));
