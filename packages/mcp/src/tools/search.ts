import { type SearchHit, search } from "@crawl/jobs";
import { z } from "zod";
import { defineTool, type Tool } from "../tool.ts";

/** A text up to this long is given whole, which saves the agent a call. Chunks usually are. */
const WHOLE_CHARS = 3000;

function hitText({ url, trail, snippet, item: { markdown } }: SearchHit): string {
  const text = typeof markdown === "string" && markdown.length <= WHOLE_CHARS ? markdown.trimEnd() : snippet;
  return `URL: ${url}\nSection: ${trail.join(" > ")}\n\n${text}\n`;
}

export const searchIn = (file: string): Tool =>
  defineTool({
    name: "search",
    description: "Search the pages that were crawled for this server, best first. Nothing is fetched.",
    input: {
      query: z.string().describe("Keywords, or a question in plain words. Not every word has to match"),
      limit: z.int().min(1).max(50).optional().describe("The most results. Default: 5"),
    },
    async run({ query, limit = 5 }, { note }) {
      const hits = await search(file, query, { limit, onWarning: ({ message }) => note(message) });
      return hits.map(hitText).join("\n---\n\n") || "No page has any of these words.";
    },
  });
