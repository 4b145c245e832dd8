import { STATUS_CODES } from "node:http";
import type { Response } from "@crawl/core";

type Headers = Response["headers"];

/** The bus holds a header's value as one character a byte; Chromium's protocol holds it as text. */
export const toBytes = (text: string): string => Buffer.from(text).toString("latin1");
export const toText = (bytes: string): string => Buffer.from(bytes, "latin1").toString();

export const without = (headers: Headers, names: RegExp): Record<string, string> =>
  Object.fromEntries(
    Object.entries(headers).filter(
      (entry): entry is [string, string] => entry[1] !== undefined && !names.test(entry[0]),
    ),
  );

/** The headers that still hold once a body has been decompressed or rewritten. */
export const unframed = (headers: Headers): Record<string, string> =>
  without(headers, /^(?:content-(?:encoding|length)|transfer-encoding)$/);

/** A response as the parameters of `Fetch.fulfillRequest`. */
export function fulfilment({ status, headers, body }: Response): {
  responseCode: number;
  responsePhrase: string;
  binaryResponseHeaders: string;
  body: string;
} {
  const lines = Object.entries(unframed(headers)).flatMap(([name, values]) =>
    values.split("\n").map((value) => `${name}: ${value}`),
  );
  return {
    responseCode: status,
    // Without one, Chromium refuses a status that it does not know.
    responsePhrase: STATUS_CODES[status] ?? "Unknown",
    binaryResponseHeaders: Buffer.from(lines.join("\0"), "latin1").toString("base64"),
    body: Buffer.from(body.buffer, body.byteOffset, body.length).toString("base64"),
  };
}
