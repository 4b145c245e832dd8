import type { Command } from "commander";
import { many, text } from "./values.ts";

export interface PluginFlags {
  plugin?: string[];
}

export const pluginFlags = (command: Command): Command =>
  command
    .optionsGroup("Plugins and saved jobs:")
    .option("--plugin <file|package>", "add the plugins that this exports by default; repeatable", many(text));

export interface SaveFlags {
  saveJob?: string;
}

export const saveFlags = (command: Command): Command =>
  command
    .optionsGroup("Plugins and saved jobs:")
    .option("--save-job <file.ts>", "instead of crawling, write these flags as a file for crawl run");
