import type { ConvertErrorCode } from "@firecrawl/anydoc";
import { documentError } from "./errors.ts";
import { replaceMarkup, withoutInnerLinks } from "./links.ts";
import { withoutControls } from "./text.ts";
import { CONTAINER, type DocumentSource, extensionOf, fileNameOf, headOf, PDF } from "./types.ts";

type Converter = typeof import("@firecrawl/anydoc");

async function loadConverter(): Promise<Converter> {
  // A computed name keeps bundlers from following it to a native library.
  const specifier = ["@firecrawl", "anydoc"].join("/");
  return import(specifier).catch((cause: unknown) => {
    const message = `Reading this type of document needs an optional package that could not be loaded. Install ${specifier} beside @crawl/documents`;
    throw Object.assign(documentError("CRAWL_MISSING_PACKAGE", message, false), { cause });
  });
}

function explained({ code, message }: Error & { code?: ConvertErrorCode }): Error {
  if (code === "encrypted")
    return documentError("CRAWL_ENCRYPTED_DOCUMENT", "The document is encrypted, and needs a password");
  if (code === "resourceLimit")
    return documentError("CRAWL_TOO_LARGE", `The document is too large to convert (${message})`);
  if (code === "unsupported" && /OCR|scanned|no extractable text/i.test(message))
    return documentError(
      "CRAWL_SCANNED_DOCUMENT",
      "The document has no text to read: it is blank, or scanned and needs OCR",
    );
  return documentError(
    "CRAWL_DAMAGED_DOCUMENT",
    `The document is damaged, or not of the type that it claims (${message})`,
  );
}

/** Removes what is no text: the converter's anchors with the links to them, underlining, and a contents page's dots. */
function tidy(markdown: string): string {
  const untagged = replaceMarkup(withoutControls(markdown), '<a id="[^"<>]*"></a>(?:\\n\\n)?|</?u>', () => "");
  return replaceMarkup(withoutInnerLinks(untagged), "\\.(?: ?\\.){9,}", () => " … ").trim();
}

/** A PDF or an office file as Markdown, or nothing if it is some other ZIP or OLE file. */
export async function converted(source: DocumentSource, type: string): Promise<string | undefined> {
  if (/^(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body)/i.test(headOf(source.body)))
    throw documentError("CRAWL_DAMAGED_DOCUMENT", "A web page came in place of the document", false);
  const { formatFromBytes, formatFromExtension, toMarkdownBytes } = await loadConverter();
  const found = formatFromBytes(source.body);
  if (!found && type === CONTAINER) return undefined;
  const format = found ?? formatFromExtension(type === PDF ? "pdf" : extensionOf(fileNameOf(source)));
  const markdown = await toMarkdownBytes(source.body, format).catch((error: Error) => {
    throw explained(error);
  });
  return tidy(markdown);
}
