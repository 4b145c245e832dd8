import type { Extension } from "@crawl/core";
import { type ScrapeOptions, scrape } from "@crawl/jobs";
import { z } from "zod";
import { type Call, defineTool, linksInput, urlInput, webAddress } from "../tool.ts";

export type Item = Record<string, unknown>;

async function itemsOf(url: string, options: ScrapeOptions, { job, maxTimeMs }: Call): Promise<Item[]> {
  const timeout = AbortSignal.timeout(maxTimeMs);
  let lastAnswer = "";
  const listener: Extension = {
    name: "last-answer",
    pagesOnly: true,
    on: {
      response({ response }) {
        lastAnswer = ` Its last answer was HTTP ${response.status}.`;
      },
    },
  };
  try {
    const plugins = [...job.plugins, listener];
    const all: ScrapeOptions = { ...job, ...options, plugins, signal: AbortSignal.any([job.signal, timeout]) };
    return (await scrape(webAddress(url), all)) as object[] as Item[];
  } catch (error) {
    if (!timeout.aborted) throw error;
    throw new Error(
      `${url} was not read within ${maxTimeMs / 1000} s. The site is slow, or has asked for a pause.${lastAnswer}`,
    );
  }
}

/** A page's Markdown, under the address that it came from in the end and its title. */
export const pageText = ({ url, title, markdown }: Item): string =>
  `URL: ${url}\n${title ? `Title: ${title}\n` : ""}\n${String(markdown).trimEnd()}\n`;

export const readPage = defineTool({
  name: "read_page",
  description: "Read a web page's main content, or a PDF, Office, EPUB or text file, as Markdown.",
  input: { url: urlInput, links: linksInput },
  async run({ url, links }, call) {
    const [item] = await itemsOf(url, { markdown: true, links }, call);
    if (item?.markdown) return pageText(item);
    throw new Error(
      item?.markdown === null
        ? `${url} is neither a page nor a document. If it is JSON or XML, use extract with fields.`
        : `${url} has no text. Scripts may build it, and they run only if the server was started with --render.`,
    );
  },
});

export const extract = defineTool({
  name: "extract",
  description: "Get data from one page as JSON Lines. Give a kind, which needs no selectors, or fields, or both.",
  input: {
    url: urlInput,
    kind: z
      .enum(["product", "article", "rows"])
      .optional()
      .describe("What to find: the page's product, its article, or the rows of its main list or table"),
    fields: z
      .record(z.string(), z.string())
      .optional()
      .describe(
        'A selector for each name, such as {"name": "h1", "price": ".price::number", "images[]": "img::url"}. ' +
          "CSS, XPath or jsonld:TYPE.PATH, which may end in ::number, ::date, ::url, ::attr(NAME), ::markdown or " +
          "::json(PATH). A name that ends in [] takes every match.",
      ),
    each: z
      .string()
      .optional()
      .describe("Gives an item for each match of this selector, with fields looked for inside it"),
  },
  async run({ url, kind, fields, each }, call) {
    if (!kind && each === undefined && Object.keys(fields ?? {}).length === 0)
      throw new Error('Say what to extract: a kind such as "rows", or fields such as {"name": "h1"}.');
    const items = await itemsOf(url, { extract: kind, fields, each }, call);
    return items.map((item) => JSON.stringify(item)).join("\n") || "The page has no such items.";
  },
});
