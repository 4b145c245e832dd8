import type { SiteOptions } from "@crawl/jobs";
import { type Command, Option } from "commander";
import { type TextFlags, textFlags, textOptions } from "./text.ts";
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

export interface ItemFlags extends MarkupFlags, TextFlags {
  extract?: SiteOptions["extract"];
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
    textFlags(
      command
        .optionsGroup("Items:")
        .addOption(
          new Option("--extract <kind>", "find each page's product, article or rows with no selectors").choices([
            "product",
            "article",
            "rows",
          ]),
        )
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
    ),
  );

/** These flags as the options of `defineSite` and `scrape`. */
export function itemOptions({ extract, field, each, markdown, content, exclude, ...flags }: ItemFlags): SiteOptions {
  const fields =
    field && Object.fromEntries(field.map(([name, { selector, all }]) => [all ? `${name}[]` : name, selector]));
  return { extract, each, fields, markdown, content, exclude, ...textOptions(flags) };
}
