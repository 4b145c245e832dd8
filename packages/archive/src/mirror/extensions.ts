import mime from "mime/lite";
import type { Saved } from "./manifest.ts";

const VAGUE_TYPE = /^(?:text\/(?:plain|html)|(?:application|binary)\/octet-stream|)$/;

/** On the disk, a browser knows a file's type by its extension alone. The URL's own is kept wherever it will do. */
export function extensionOf(url: string, contentType: string, syntax: Saved["syntax"], kind?: string): string {
  const type = (contentType.split(";")[0] as string).trim().toLowerCase();
  if (syntax === "html") return type === "application/xhtml+xml" ? ".xhtml" : ".html";
  if (syntax === "css") return ".css";
  const own = /\.([a-z\d]{1,12})$/i.exec(new URL(url).pathname)?.[1]?.toLowerCase();
  if (kind === "script") return own === "mjs" ? ".mjs" : ".js";
  const usual = mime.getExtension(type);
  if (own && (mime.getType(own) === type || !usual || VAGUE_TYPE.test(type))) return `.${own}`;
  return `.${usual && type !== "text/html" ? usual : "bin"}`;
}
