import { createWriteStream } from "node:fs";
import { open, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { exportError } from "../errors.ts";
import { noTextWarning } from "../pages.ts";
import { addressIn, escaped, inOrder, type Page, readPages } from "./page-list.ts";
import type { Format } from "./source.ts";

/** Every page's Markdown in one file. The text waits in a scratch file until the order is known. */
export const markdown = (): Format =>
  async function* (source, { scratch, warn }) {
    const pages = new Map<string, Page>();
    const places = new Map<Page, [position: number, length: number][]>();
    let hasMarkdown = false;
    async function* texts(): AsyncGenerator<Buffer> {
      let position = 0;
      for await (const [page, text] of readPages(source, pages)) {
        hasMarkdown ||= text !== undefined;
        if (typeof text !== "string" || text.trim() === "") continue;
        const isUntitled = !places.has(page) && page.title && !/^# /m.test(text.slice(0, 500));
        const bytes = Buffer.from(`\n${isUntitled ? `# ${escaped(page.title)}\n\n` : ""}${text.trimEnd()}\n`);
        if (!places.has(page)) places.set(page, []);
        places.get(page)?.push([position, bytes.length]);
        position += bytes.length;
        yield bytes;
      }
    }
    try {
      await rm(scratch, { force: true });
      await pipeline(texts(), createWriteStream(scratch, { flags: "wx" }));
      if (pages.size > 0 && !hasMarkdown)
        throw exportError("CRAWL_BAD_OPTION", 'A .md file is made of the "markdown" of items, and these have none');
      const empty = [...pages.values()].flatMap((page) => (places.has(page) ? [] : page.url));
      if (empty.length > 0) warn(noTextWarning(empty.sort()));
      const file = await open(scratch);
      try {
        for (const [nth, page] of inOrder(places.keys()).entries()) {
          yield `${nth > 0 ? "\n---\n\n" : ""}${page.url && `Source: <${addressIn(page.url)}>\n`}`;
          for (const [position, length] of places.get(page) ?? [])
            yield (await file.read(Buffer.alloc(length), 0, length, position)).buffer;
        }
      } finally {
        await file.close();
      }
    } finally {
      await rm(scratch, { force: true });
    }
  };
