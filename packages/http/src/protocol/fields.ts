import type { RawReply, Response } from "@crawl/core";

/** Makes one value of each repeated header, in place. */
export function joinFields(fields: Record<string, string | string[] | undefined>): Response["headers"] {
  for (const name in fields) {
    const value = fields[name];
    if (Array.isArray(value)) fields[name] = joined(name, value);
    else if (name === "content-type" && value?.includes(",")) fields[name] = joined(name, [value]);
  }
  return fields as Response["headers"];
}

/** Pairs up a list of names and values, leaving out HTTP/2's pseudo-headers. */
export function pairsOf(fields: readonly (Buffer | string)[]): RawReply["headers"] {
  const pairs: [string, string][] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const name = fields[at]?.toString("latin1") ?? "";
    if (!name.startsWith(":")) pairs.push([name, fields[at + 1]?.toString("latin1") ?? ""]);
  }
  return pairs;
}

export function headersOfPairs(pairs: RawReply["headers"]): Response["headers"] {
  const fields = new Map<string, string[]>();
  for (const [written, value] of pairs) {
    const name = written.toLowerCase();
    if (!fields.get(name)?.push(value)) fields.set(name, [value]);
  }
  return joinFields(Object.fromEntries(fields));
}

function joined(name: string, values: string[]): string | undefined {
  if (name === "location") return values[0];
  if (name === "content-type") return values.flatMap((value) => value.split(NEXT_TYPE)).reduce(laterType);
  // A comma would be ambiguous in these two: a date has one, and an agent's name holds only for its own header.
  return values.join(name === "set-cookie" || name === "x-robots-tag" ? "\n" : ", ");
}

/** A proxy may have joined two Content-Types into one. */
const NEXT_TYPE = /, ?(?=[\w.+-]+\/[\w.+-]+ ?(?:[;,]|$))/;
const kindOf = (type: string): string | undefined => /^[\w.+-]+\/[\w.+-]+/.exec(type)?.[0].toLowerCase();

/** The last type wins, but keeps the charset of an earlier one of its kind (Fetch, "extract a MIME type"). */
function laterType(earlier: string, later: string): string {
  if (!kindOf(later)) return earlier;
  const charset = kindOf(earlier) === kindOf(later) && /;\s*charset=[^;]+/i.exec(earlier)?.[0];
  return charset && !/;\s*charset=/i.test(later) ? later + charset : later;
}
