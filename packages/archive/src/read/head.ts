/** The head of a WARC record or an HTTP message. */
export interface Head {
  firstLine: string;
  fields: [name: string, value: string][];
  /** The offset after the blank line that ends it. */
  end: number;
}

/** Reads a head whose lines end in CRLF or LF. Gives nothing if its end is not among the bytes. */
export function parseHead(bytes: Buffer, start: number, encoding: "utf8" | "latin1"): Head | undefined {
  let blank = bytes.indexOf(10, start);
  while (blank >= 0 && bytes[blank + 1] !== 10 && !(bytes[blank + 1] === 13 && bytes[blank + 2] === 10))
    blank = bytes.indexOf(10, blank + 1);
  if (blank < 0) return undefined;
  const [firstLine = "", ...lines] = bytes.toString(encoding, start, blank).split("\n");
  const fields: Head["fields"] = [];
  for (const line of lines) {
    const [colon, last] = [line.indexOf(":"), fields.at(-1)];
    if (last && (line[0] === " " || line[0] === "\t")) last[1] = trimmed(`${last[1]} ${trimmed(line)}`);
    else if (colon > 0) fields.push([trimmed(line.slice(0, colon)), trimmed(line.slice(colon + 1))]);
  }
  return { firstLine, fields, end: blank + (bytes[blank + 1] === 10 ? 2 : 3) };
}

/** Not `trim`, which would also take 0xA0, the last byte of "à" in UTF-8. */
function trimmed(text: string): string {
  let [start, end] = [0, text.length];
  while (end > start && text.charCodeAt(end - 1) <= 32) end--;
  while (start < end && text.charCodeAt(start) <= 32) start++;
  return text.slice(start, end);
}

/** The last value of a field, whose name is given in lower case. */
export const fieldOf = (fields: Head["fields"], name: string): string | undefined =>
  fields.findLast(([each]) => each.length === name.length && each.toLowerCase() === name)?.[1];
