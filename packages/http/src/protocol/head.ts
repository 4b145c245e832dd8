import type { Response } from "@crawl/core";
import { malformed } from "../errors.ts";
import { addField, isToken } from "./fields.ts";

const STATUS_LINE = /^HTTP(?:\/(\d(?:\.\d)?))?[ \t]+([1-9]\d\d)(?!\d)/i;

export interface Head extends Pick<Response, "status" | "headers"> {
  /** The size of the body, or what else marks its end. */
  framing: number | "chunks" | "close";
  keepsAlive: boolean;
}

/** Reads an HTTP/1 status line and headers as leniently as browsers do. Throws if they would give up too. */
export function readHead([statusLine = "", ...lines]: string[], method: string): Head {
  const [, version = "1.0", code] = STATUS_LINE.exec(statusLine) ?? [];
  if (!code) throw malformed("it has no status code");
  const status = Number(code);
  if (status === 101) throw malformed("it switches protocols unasked");
  const headers: Head["headers"] = {};
  for (const line of lines) {
    const colon = line.indexOf(":");
    const name = line.slice(0, Math.max(colon, 0)).trimEnd().toLowerCase();
    if (isToken(name)) addField(headers, name, trimmed(line, colon + 1));
  }
  const isChunked = /\bchunked\b/i.test(headers["transfer-encoding"] ?? "");
  const length = isChunked ? undefined : lengthOf(headers["content-length"]);
  if (length === undefined) delete headers["content-length"];
  else headers["content-length"] = String(length);
  const connection = headers.connection ?? headers["proxy-connection"] ?? "";
  return {
    status,
    headers,
    framing: hasNoBody(method, status) ? 0 : isChunked ? "chunks" : (length ?? "close"),
    keepsAlive: Number(version) > 1 ? !/close/i.test(connection) : /keep-alive/i.test(connection),
  };
}

export const hasNoBody = (method: string, status: number): boolean =>
  method === "HEAD" || status === 204 || status === 304;

/** A length that is no number is ignored, and the body then ends with the connection. */
function lengthOf(declared = ""): number | undefined {
  const lengths = declared.split(",").filter((part) => /^\s*\+?\d{1,32}\s*$/.test(part));
  if (lengths.some((length) => Number(length) !== Number(lengths[0]))) throw malformed("its Content-Lengths differ");
  return lengths.length > 0 ? Number(lengths[0]) : undefined;
}

/** Not `trim`, which would also take 0xA0, the last byte of "à" in UTF-8. */
export function trimmed(line: string, from = 0): string {
  let [start, end] = [from, line.length];
  while (end > start && line.charCodeAt(end - 1) <= 32) end--;
  while (start < end && line.charCodeAt(start) <= 32) start++;
  return line.slice(start, end);
}
