import { type Command, Option } from "commander";
import { atLeast } from "./values.ts";

export interface TextFlags {
  documents?: boolean;
  chunks?: number;
  links?: boolean;
}

/** Adds to the help group that is open, so call it straight after the flags for items. */
export const textFlags = (command: Command): Command =>
  command
    .option("--documents", "read PDF, Office, EPUB, text and Markdown files as pages; turns --markdown on")
    .addOption(
      new Option("--chunks <n>", "give an item for each piece of the Markdown, of at most n characters").argParser(
        atLeast(20),
      ),
    )
    .option("--no-links", "leave link targets and images out of the Markdown");

export const textOptions = ({ documents, chunks, links }: TextFlags): TextFlags => ({
  documents,
  chunks,
  links: links === false ? false : undefined,
});
