import { decode } from "@crawl/html";
import { readBuiltIn, titleOf } from "./built-in.ts";
import { withoutLinks } from "./links.ts";
import { readInProcess, workerScript } from "./process.ts";
import { type DocumentSource, type DocumentText, type DocumentType, MARKDOWN, TEXT, typeOf } from "./types.ts";

export interface ReadOptions<Page = DocumentSource> {
  /** With `false`, a link gives only its words, and images are left out. Default: true. */
  links?: boolean;
  /** Types of your own, by media type. They come before the built-in ones. Default: none. */
  types?: Readonly<Record<string, DocumentType<Page>>>;
  /** Abandons the reading. Default: none. */
  signal?: AbortSignal;
}

/** Text up to this size is read in less time than another process takes to start. */
const SMALL_TEXT_BYTES = 512 * 1024;

/**
 * Reads a PDF, Word, PowerPoint, Excel, OpenDocument, RTF, EPUB, text or Markdown file. It gives `undefined` for
 * anything else, and rejects with the reason if the document is encrypted, scanned, damaged or too large.
 *
 * ```ts
 * const manual = await readDocument({ url: "manual.pdf", body: await readFile("manual.pdf") });
 * ```
 */
export async function readDocument<Page extends DocumentSource>(
  page: Page,
  { links = true, types = {}, signal }: ReadOptions<Page> = {},
): Promise<DocumentText | undefined> {
  const { url, body, headers = {}, charset } = page;
  if (!ArrayBuffer.isView(body))
    throw new TypeError(`Cannot read ${url ?? "the document"}: pass { url, body }, where body is a Uint8Array`);
  const type = typeOf(page, types);
  if (type === undefined) return undefined;
  const own = types[type];
  if (own) {
    const { title, markdown } = (await own.read({ text: () => decode(page), ...page })) ?? {};
    if (typeof markdown !== "string") throw new TypeError(`The reader of ${type} must give { title, markdown }`);
    return { title: title ?? titleOf(markdown, page), markdown: links ? markdown : withoutLinks(markdown) };
  }
  const { "content-type": declared, "content-disposition": disposition } = headers;
  const source = { url, charset, headers: { "content-type": declared, "content-disposition": disposition } };
  const isQuick = (type === TEXT || type === MARKDOWN) && body.length <= SMALL_TEXT_BYTES;
  const task = { source, type, links };
  return isQuick || !workerScript() ? readBuiltIn(task, body) : readInProcess(task, body, signal);
}
