import { buffer } from "node:stream/consumers";
import { brotliDecompressSync, inflateRawSync, unzipSync } from "node:zlib";
import { partsOf } from "../names.ts";
import { exchangesOf } from "./exchanges.ts";
import { type Place, Scan } from "./records.ts";
import { readStored } from "./stored.ts";

/** An answer to a GET request in a WARC file. */
export interface ArchivedResponse {
  url: string;
  /** For a revisit that says only "not modified", 200. */
  status: number;
  /** Names are in lower case, and repeated headers are joined with ", ". */
  headers: Record<string, string | undefined>;
  /** Gives the body, decompressed; for a revisit, an empty one. Call it before the loop ends. */
  read: () => Promise<Uint8Array>;
}

const LIMIT = { maxOutputLength: 2 ** 28 };

async function bodyOf(place: Place, coding = ""): Promise<Uint8Array> {
  const stored = await readStored(place);
  const bytes = await buffer(stored.body).finally(stored.close);
  if (bytes.length === 0) return bytes;
  if (/^br$/i.test(coding)) return brotliDecompressSync(bytes, LIMIT);
  if (/^zstd$/i.test(coding)) return (await import("fzstd")).decompress(bytes);
  if (/^deflate$/i.test(coding)) return (bytes[0] === 0x78 ? unzipSync : inflateRawSync)(bytes, LIMIT);
  return /gzip/i.test(coding) && bytes[0] === 0x1f ? unzipSync(bytes, LIMIT) : bytes;
}

/**
 * Lists the responses in a WARC file, and in the numbered files that continue it, in order. A damaged file gives its
 * sound records and a warning. To extract from an archive, use `replay`.
 *
 * ```ts
 * for await (const { url, status } of readWarc("site.warc.gz")) console.log(status, url);
 * ```
 */
export async function* readWarc(
  path: string,
  { warn = (message) => process.emitWarning(message) }: { warn?: (message: string) => void } = {},
): AsyncGenerator<ArchivedResponse> {
  for (const part of partsOf(path)) {
    const scan = new Scan(part);
    try {
      const unreadable = (url: string): void => warn(`The record of ${url} in ${part} is not an HTTP response.`);
      for await (const { url, method, status, headers: pairs, isRevisit, record } of exchangesOf(
        scan.records(warn),
        unreadable,
      )) {
        if (method !== "GET") continue;
        const headers: ArchivedResponse["headers"] = Object.create(null);
        for (const [written, value] of pairs) {
          const name = written.toLowerCase();
          headers[name] = name in headers ? `${headers[name]}, ${value}` : value;
        }
        const isUnchanged = isRevisit && (status === 0 || status === 304);
        yield {
          url,
          status: isUnchanged ? 200 : status,
          headers,
          read: () => bodyOf(record, headers["content-encoding"]),
        };
      }
    } finally {
      for (const source of scan.sources) source.close();
    }
  }
}
