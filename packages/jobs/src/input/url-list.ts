import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { decode } from "@crawl/html";
import { parse } from "csv-parse/sync";
import { parseAddress } from "../address.ts";
import { fromOption, messageOf, optionError } from "../errors.ts";

const HEADING = /^(?:page |start )?(?:urls?|address(?:es)?|loc|links?|sites?|domains?)$/i;
// Invisible characters that come along when an address is copied from a document.
const PADDING = /^[\s\p{Cf}\p{Cc}]+|[\s\p{Cf}\p{Cc}]+$/gu;

/** Reads addresses from a file, or from stdin if it is `-`: one a line, in a column of a table, or in JSON Lines. */
export async function readUrlList(path: string, warn: (message: string) => void): Promise<string[]> {
  const name = path === "-" ? "stdin" : path;
  const body = await (path === "-" ? buffer(process.stdin) : readFile(path)).catch((error: unknown) => {
    throw optionError(`--urls: cannot read ${name}: ${messageOf(error)}`);
  });
  const text = decode({ body });
  if (text.includes("\0")) throw optionError(`${name} is not text. Save it as a .txt or .csv file, in UTF-8.`);
  const rows = fromOption(name, () =>
    /^\s*\{/m.test(text.slice(0, 4096)) ? recordsOf(text, name) : rowsOf(text, name),
  );
  const column = columnOf(rows.map(({ cells }) => cells));
  const urls: string[] = [];
  for (const { line, cells } of rows) {
    const cell = cells[column] ?? "";
    if (cell.includes("\uFFFD")) throw optionError(`Line ${line} of ${name} is not UTF-8. Save the file as UTF-8.`);
    const url = parseAddress(cell);
    if (url) urls.push(url);
    // What comes before the first address is a title or a heading, unless it was meant as an address.
    else if (urls.length > 0 || /:\/|www\.|^\{/.test(cell))
      warn(`Line ${line} of ${name} has no web address, and was left out: ${cells.join(" ")}`);
  }
  return urls;
}

type Row = { line: number; cells: string[] };

/** The `url` of each line of JSON, or the `retryUrl` that `--failed` writes for a file. */
function recordsOf(text: string, name: string): Row[] {
  return text.split(/\r\n?|\n/).flatMap((written, index) => {
    const json = written.replace(PADDING, "");
    if (!json || json.startsWith("#")) return [];
    let record: Record<string, unknown>;
    try {
      record = Object(JSON.parse(json));
    } catch (error) {
      throw new Error(`line ${index + 1} is not JSON, and ${name} must have one object a line: ${messageOf(error)}`);
    }
    const url = record.retryUrl ?? Object.entries(record).find(([key]) => key.toLowerCase() === "url")?.[1];
    return { line: index + 1, cells: [typeof url === "string" ? url.replace(PADDING, "") : json] };
  });
}

function rowsOf(text: string, name: string): Row[] {
  const lines = text.split(/\r\n?|\n/).map((line) => (/^\s*#/.test(line) ? "" : line));
  const delimiter = delimiterOf(
    lines.filter((line) => line.trim()),
    name,
  );
  const options = { delimiter, relax_column_count: true, relax_quotes: true, trim: true, info: true };
  const records = parse(lines.join("\n"), options) as unknown as { record: string[]; info: { lines: number } }[];
  return records
    .map(({ record, info }) => ({ line: info.lines, cells: record.map((cell) => cell.replace(PADDING, "")) }))
    .filter(({ cells }) => cells.some(Boolean));
}

/** Commas and semicolons occur in URLs too, so they part columns only where something else shows a table. */
function delimiterOf(lines: string[], name: string): string {
  const sample = lines.slice(0, 50);
  const unquoted = sample.map((line) => line.replace(/"[^"]*"/g, ""));
  const isTable = (delimiter: string): boolean => {
    const parted = unquoted.filter((line) => line.includes(delimiter));
    const hasOtherStart = sample.some(
      (line, index) => unquoted[index]?.includes(delimiter) && !/^\s*https?:/i.test(line) && !parseAddress(line),
    );
    return parted.length > sample.length / 2 && (/\.csv$/i.test(name) || hasOtherStart);
  };
  const hasTabs = unquoted.filter((line) => /\S\t+\S/.test(line)).length > sample.length / 2;
  return hasTabs ? "\t" : ([";", ",", "|"].find(isTable) ?? "\t");
}

/** The column headed as addresses, or else the one that has the most of them. */
function columnOf(rows: string[][]): number {
  const sample = rows.slice(0, 50);
  const scores = new Map<number, number>();
  for (const cells of sample) {
    for (const [column, cell] of cells.entries()) {
      const score = HEADING.test(cell) ? sample.length : parseAddress(cell) ? 1 + Number(cell.includes("://")) : 0;
      scores.set(column, (scores.get(column) ?? 0) + score);
    }
  }
  return [...scores].sort(([, a], [, b]) => b - a)[0]?.[0] ?? 0;
}
