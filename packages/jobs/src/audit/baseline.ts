import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { decode } from "@crawl/html";
import { messageOf, optionError } from "../errors.ts";

interface Known {
  rule: string;
  url: string;
}

const FORMATS = "Give an earlier audit's findings, as JSON Lines, JSON, CSV or TSV.";

function parseLine(line: string, index: number): unknown[] {
  try {
    return line.trim() ? [JSON.parse(line)] : [];
  } catch {
    throw new Error(`line ${index + 1} is not JSON`);
  }
}

async function rowsOf(text: string): Promise<unknown[]> {
  if (text.startsWith("[")) return JSON.parse(text);
  if (text === "" || text.startsWith("{")) return text.split(/\r\n?|\n/).flatMap(parseLine);
  const table = text.replace(/^sep=.\s+/i, "");
  const delimiter = /^"?\w+"? *([^\w\r\n])/.exec(table)?.[1];
  if (!delimiter || !/^.*\brule\b/i.test(table)) throw new Error('it has no "rule" column');
  const { parse } = await import("csv-parse/sync");
  const columns = (names: string[]): string[] => names.map((name) => name.toLowerCase());
  const lenient = {
    trim: true,
    skip_empty_lines: true,
    skip_records_with_empty_values: true,
    relax_column_count: true,
  };
  return parse(table, { delimiter, columns, record_delimiter: ["\r\n", "\n", "\r"], ...lenient });
}

/** Reads the findings that an earlier run wrote, by the file's content and whatever its name. */
export async function readBaseline(path: string): Promise<Known[]> {
  try {
    const bytes = readFileSync(path);
    const body = bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes) : bytes;
    // A byte order mark outranks the charset, as in the UTF-16 that PowerShell's > writes.
    const text = decode({ body, headers: { "content-type": "text/plain; charset=utf-8" } });
    return (await rowsOf(text.trim())).map((row, index) => {
      const { rule, url } = Object(row);
      if (typeof rule !== "string" || typeof url !== "string")
        throw new Error(`finding ${index + 1} has no rule or url`);
      return { rule, url };
    });
  } catch (error) {
    throw optionError(`--baseline: cannot read ${path}: ${messageOf(error)}. ${FORMATS}`);
  }
}
