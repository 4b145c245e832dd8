import assert from "node:assert/strict";
import { chunkMarkdown, readDocument } from "@crawl/documents";

// RTF goes through the converter, which is an optional dependency and runs in a process of its own.
const body = new TextEncoder().encode(String.raw`{\rtf1\ansi Steep it for three minutes.\par}`);
const markdown = (await readDocument({ url: "tea.rtf", body }))?.markdown ?? "";
assert.match(chunkMarkdown(markdown, { size: 1500 })[0].markdown, /Steep it for three minutes/);
