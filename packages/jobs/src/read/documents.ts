import { type Extension, provided } from "@crawl/core";
import { type DocumentSource, type DocumentType, mayBeDocument, readDocument } from "@crawl/documents";
import { isHtml } from "@crawl/html";
import type { PageLinks } from "@crawl/link-extractor/plugin";
import type { SpiderPage } from "@crawl/spider";
import type { AnySpiderOptions } from "../job.ts";
import type { Content } from "./reader.ts";
import type { ItemSpec, Row } from "./spec.ts";
import { textRows } from "./text.ts";

declare module "@crawl/core" {
  interface Provides {
    /** Types of document for the `documents` option, by media type. */
    documents?: Record<string, DocumentType<SpiderPage>>;
  }
}

/** The size limit for a URL with a document's extension. Manuals and reports are often larger than any page. */
const MAX_BYTES = 64 * 2 ** 20;
const PASSED_OVER = "Documents passed over (--documents reads them)";

/** What a job needs to read documents as pages. */
export interface Documents {
  /** Makes documents download in full. The job would otherwise leave a large body unread unless it is markup. */
  plugin: Extension;
  /** Gives nothing if the page is no document. */
  read: (page: DocumentSource) => Promise<Content | undefined>;
  /** Moves the links to documents from `files` to `followable`. */
  follow: (links: PageLinks) => PageLinks;
  /** The source of plugins' document readers. When it changes, an incremental crawl fetches every page again. */
  recipe: string[];
}

/** Whether the items are whole pages or their text, so that a document could give one too. */
export const suitsDocuments = ({ extract, each, field, markdown }: ItemSpec): boolean =>
  extract === undefined && each === undefined && Boolean(markdown || !field);

/** A document has no markup for selectors to match, so its fields are empty. */
function rowOf(title: string | null, { field }: ItemSpec): Row {
  if (!field) return { title, description: null, canonical: null, language: null, heading: null };
  return Object.fromEntries(field.map(([name, { all }]) => [name, name === "title" && !all ? title : all ? [] : null]));
}

export function documentsOf(
  spec: ItemSpec,
  { plugins = [], maxBytes, signal: given }: AnySpiderOptions,
  warn: (message: string) => void,
): Documents {
  const types = provided(plugins.flat(), "documents") as Record<string, DocumentType>;
  const hasDocumentName = (url: string): boolean => mayBeDocument({ url }, types);
  let signal = given;
  let isWarned = false;
  return {
    plugin: {
      name: "documents",
      pagesOnly: true,
      provides: {
        pageTypes: { documents: (url, type) => mayBeDocument({ url, headers: { "content-type": type } }, types) },
      },
      setup(context) {
        signal = context.signal;
      },
      fetch: (request, next) =>
        next({
          ...request,
          maxBytes:
            request.maxBytes ?? (maxBytes === undefined && hasDocumentName(request.url) ? MAX_BYTES : undefined),
          wantsBody: (headers) => mayBeDocument({ url: request.url, headers }, types),
        }),
    },
    async read(page) {
      const document = await readDocument(page, { links: spec.links, types, signal });
      if (!isWarned && document?.markdown.includes("\uFFFD")) {
        isWarned = true;
        warn(
          `${page.url} has \uFFFD in its text. If it is a text file, name its charset, as in --charset windows-1252.`,
        );
      }
      const text = document && { url: page.url, ...document };
      return text && { rows: textRows(rowOf(text.title, spec), text, spec), warnings: [] };
    },
    follow: ({ followable, files }) => ({
      followable: followable.concat(
        files.filter(hasDocumentName).map((url) => ({ url, text: "", fragment: "", nofollow: false })),
      ),
      files: files.filter((url) => !hasDocumentName(url)),
    }),
    recipe: Object.entries(types).map(([type, { extensions, read }]) => `${type} ${extensions} ${read}`),
  };
}

const siteOf = (url = ""): string | undefined => URL.parse(url)?.hostname.replace(/^www\./, "");

/** Counts the documents that a crawl without `documents` leaves unread: those linked on the same host, and those fetched. */
export const passedOver = (): Extension => ({
  name: "documents",
  pagesOnly: true,
  newLinksOnly: true,
  setup: ({ count }) => ({
    on: {
      skip({ url, reason, from }) {
        if (reason === "extension" && mayBeDocument({ url }) && siteOf(url) === siteOf(from)) count(PASSED_OVER);
      },
      page({ page }) {
        const { url, headers, body, request } = page;
        // A large body has been left unread.
        const clues = body.length > 0 ? { url, headers, body } : { url, headers };
        if (!isHtml(page) && page.status === 200 && mayBeDocument(clues)) count(PASSED_OVER, 1, request);
      },
    },
  }),
});
