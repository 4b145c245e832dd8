import { type Command, Option } from "commander";
import { fields, many, type NamedField, text } from "./values.ts";

/** How pages are decoded and parsed. A spider has these as options too. */
export interface MarkupFlags {
  parser?: "source" | "browser";
  charset?: string;
}

export const markupFlags = (command: Command): Command =>
  command
    .optionsGroup("Reading pages:")
    .addOption(
      new Option("--parser <name>", "browser builds the tree that an inspector shows (default: source)").choices([
        "source",
        "browser",
      ]),
    )
    .option("--charset <name>", "decode pages as this, such as windows-1252, whatever they declare");

export interface ItemFlags extends MarkupFlags {
  field?: NamedField[];
  each?: string;
  markdown?: boolean;
  content?: string[];
  exclude?: string[];
}

const markdownOption = (flag: string, about: string): Option =>
  new Option(flag, about).argParser(many(text)).implies({ markdown: true }).conflicts("each");

export const itemFlags = (command: Command): Command =>
  markupFlags(
    command
      .optionsGroup("Items:")
      .option(
        "--field <name=selector>",
        "CSS, XPath (starting with /, ./ or a bracket) or jsonld:TYPE.PATH; may end in ::number, ::date, ::url, " +
          "::file, ::html, ::markdown or ::json(PATH); NAME[]= takes every match; repeatable",
        fields,
      )
      .option("--each <selector>", "give an item for each match, with fields that look inside it")
      .option("--markdown", "add the page's main content as Markdown")
      .addOption(markdownOption("--content <selector>", "take the Markdown from these elements; repeatable"))
      .addOption(markdownOption("--exclude <selector>", "leave these elements out of the Markdown; repeatable")),
  );

/** The flags that shape items, and no others, since they are copied to each thread. */
export function onlyItemFlags({ field, each, markdown, content, exclude, parser, charset }: ItemFlags): ItemFlags {
  return { field, each, markdown, content, exclude, parser, charset };
}

/**
 * Stands for these flags in an incremental crawl, which fetches every page again when it changes. State folders hold it,
 * so a flag that is not given must add nothing.
 */
export function recipeOf(flags: ItemFlags, keep: RegExp[] | undefined): string {
  const { field, markdown, ...rest } = onlyItemFlags(flags);
  const more = Object.entries(rest).filter(([, value]) => value !== undefined);
  return JSON.stringify([field, markdown, keep?.map(String), ...more]);
}

/** Whether a selector reads the response itself as JSON, so that responses other than markup are worth downloading. */
export function readsJsonBody({ field = [], each }: ItemFlags): boolean {
  const selectors = each === undefined ? field.map(([, { selector }]) => selector) : [each];
  return selectors.some((selector) => selector.trim().startsWith("::json"));
}
