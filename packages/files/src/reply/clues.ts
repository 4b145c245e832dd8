import { isUtf8 } from "node:buffer";
import { unescape as percentDecode } from "node:querystring";
import type { Response } from "@crawl/core";

/** The evidence of what kind of file a download is. */
export interface Clues {
  /** As it was asked for, and where any redirects led. */
  url: string;
  finalUrl: string;
  /** What Content-Disposition says: whether to save the body, and under what name. */
  isAttachment: boolean;
  offeredName: string;
  /** The media type that the server declared, and its usual extension. */
  type: string | undefined;
  typeExtension: string | undefined;
  /** The first bytes, and the extension of the format whose signature they hold. */
  head: Buffer;
  sniffedExtension: string | undefined;
  /** The media type of a well-known extension. */
  typeOf: (extension: string | undefined) => string | undefined;
  /** Whether files with this extension can be known by their first bytes. */
  hasSignature: (extension: string | undefined) => boolean;
}

const loadLibraries = () => Promise.all([import("mime"), import("content-disposition"), import("file-type")]);
let libraries: ReturnType<typeof loadLibraries> | undefined;

export async function cluesOf(url: string, { url: finalUrl, headers }: Response, head: Buffer): Promise<Clues> {
  libraries ??= loadLibraries();
  const [{ default: mime }, { parse }, { fileTypeFromBuffer, supportedExtensions }] = await libraries;
  // Some servers send `filename=...` with no type before it, and the parser takes the first part for the type.
  const header = asText(headers["content-disposition"] ?? "");
  const disposition = parse(/^\s*filename/i.test(header) ? `inline; ${header}` : header);
  const type = headers["content-type"]?.split(/[;,]/)[0]?.trim().toLowerCase() || undefined;
  const sniffed = await fileTypeFromBuffer(head).catch(() => undefined);
  return {
    url,
    finalUrl,
    isAttachment: disposition.type === "attachment",
    offeredName:
      percentDecode(disposition.parameters.filename ?? "")
        .trim()
        .split(/[/\\]/)
        .at(-1) ?? "",
    type,
    typeExtension: mime.getExtension(type?.replace("image/jpg", "image/jpeg") ?? "") || undefined,
    head,
    sniffedExtension: sniffed?.ext,
    typeOf: (extension) => mime.getType(extension ?? "") ?? undefined,
    hasSignature: (extension = "") => supportedExtensions.has(extension.replace(/^jpeg$/, "jpg")),
  };
}

/** A header arrives one character a byte, and most servers send UTF-8 in it. */
function asText(header: string): string {
  const bytes = Buffer.from(header, "latin1");
  return isUtf8(bytes) ? bytes.toString() : header;
}
