import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { decode } from "@crawl/html";

/** The text of a file, or of stdin if it is `-`, gzipped or not. */
export async function readText(path: string): Promise<string> {
  const bytes = await (path === "-" ? buffer(process.stdin) : readFile(path));
  const body = bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes;
  // A byte order mark outranks the charset, as in the UTF-16 that PowerShell's > writes.
  const text = decode({ body, headers: { "content-type": "text/plain; charset=utf-8" } });
  if (text.includes("\0")) throw new Error("it is not text. Save it as a .txt or .csv file, in UTF-8");
  return text;
}
