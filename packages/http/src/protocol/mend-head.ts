import { malformed } from "../errors.ts";

const STATUS_LINE = /^HTTP(?:\/(\d(?:\.\d)?))?[ \t]+([1-9]\d\d)(?!\d)/i;
const NAME = /^[\w!#$%&'*+.^`|~-]+$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is sought
const CONTROLS = /[\x00-\x08\x0a-\x1f\x7f]/g;

const END_OF_HEAD = Buffer.from("\r\n\r\n");
const PLAIN_FIELDS = String.raw`(?:(?!content-length|transfer-encoding)[\w-]+:[ -~]*(?<! )\r\n)*`;
const PLAIN_HEAD = new RegExp(
  String.raw`^HTTP/1\.[01] (?![23]04)[2-5]\d\d [ -~]*\r\n${PLAIN_FIELDS}content-length: \d{1,15}\r\n${PLAIN_FIELDS}$`,
  "i",
);

/** Whether the bytes begin with a whole head that has a Content-Length and nothing to mend. */
export function beginsPlainly(bytes: Buffer, maxBytes: number): boolean {
  const head = bytes.toString("latin1", 0, bytes.indexOf(END_OF_HEAD) + 2);
  return head.length + 2 <= maxBytes && head.startsWith("HTTP") && PLAIN_HEAD.test(head);
}

export interface Head {
  status: number;
  chunked: boolean;
  /** As RFC 9112 would have it, one character a byte. */
  text: string;
}

/** Reads a status line and headers as leniently as browsers do. Throws if they would give up too. */
export function mendHead(raw: string): Head {
  const [statusLine = "", ...lines] = raw.replace(/\r?\n[ \t]+/g, " ").split("\n");
  const [, version = "1.0", code] = STATUS_LINE.exec(statusLine) ?? [];
  if (!code) throw malformed("it has no status code");
  const status = Number(code);
  if (status === 101) throw malformed("it switches protocols unasked");
  let text = `HTTP/${Number(version) > 1 ? "1.1" : "1.0"} ${code} \r\n`;
  let chunked = false;
  let length: number | undefined;
  let lengthsDiffer = false;
  for (const line of lines) {
    const colon = line.indexOf(":");
    const name = line.slice(0, Math.max(colon, 0)).trimEnd().toLowerCase();
    if (!NAME.test(name)) continue;
    const value = trimmed(line, colon + 1);
    if (name === "transfer-encoding") chunked ||= /\bchunked\b/i.test(value);
    else if (name === "content-length") {
      // A length that is no number is ignored, and the body then ends with the connection.
      for (const part of value.split(",").filter((part) => /^\s*\+?0*\d{1,15}\s*$/.test(part))) {
        lengthsDiffer ||= length !== undefined && length !== Number(part);
        length = Number(part);
      }
    } else if (value.search(CONTROLS) < 0) text += `${name}: ${value}\r\n`;
    // Browsers drop such a cookie (RFC 6265bis, 5.6). In a Location they send the character escaped.
    else if (name !== "set-cookie") text += `${name}: ${value.replace(CONTROLS, encodeURIComponent)}\r\n`;
  }
  if (status === 204 || status === 304) return { status, chunked: false, text: `${text}\r\n` };
  if (chunked) text += "transfer-encoding: chunked\r\n";
  else if (lengthsDiffer) throw malformed("its Content-Lengths differ");
  else if (length !== undefined) text += `content-length: ${length}\r\n`;
  return { status, chunked, text: `${text}\r\n` };
}

/** Not `trim`, which would also take 0xA0, the last byte of "à" in UTF-8. */
function trimmed(line: string, from: number): string {
  let [start, end] = [from, line.length];
  while (end > start && line.charCodeAt(end - 1) <= 32) end--;
  while (start < end && line.charCodeAt(start) <= 32) start++;
  return line.slice(start, end);
}
