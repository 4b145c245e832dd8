// The one reader of the tables that people bring: JSON, JSON Lines, and CSV or plain lists as editors save them.
import { parse } from "csv-parse/sync";
import { parseAddress } from "../address.ts";
import { messageOf } from "../errors.ts";

export interface Row {
  /** For a JSON array, the row's place in it. */
  line: number;
  cells: string[];
}

export interface Table {
  /** The columns' names, as `nameOf` spells them; none if the table has no header. */
  names: string[];
  rows: Row[];
}

/** Tells a header from a title or a note above it, by its cells as `nameOf` spells them. */
type IsHeader = (names: string[]) => boolean;

const DELIMITERS = ["\t", ";", ",", "|"];
/** How many lines are searched for a header, and sampled for a delimiter. */
const SAMPLE = 50;
// Invisible characters that come along when text is copied from a document.
const PADDING = /^[\s\p{Cf}\p{Cc}]+|[\s\p{Cf}\p{Cc}]+$/gu;

const unpadded = (text: string): string => text.replace(PADDING, "");
/** "Status Code", "status_code" and "statusCode" are one name. */
const nameOf = (cell: string): string => cell.toLowerCase().replace(/[\s_-]+/g, "");
const isBlank = (line: string): boolean => /^\s*(?:#|$)/.test(line);

function tableOf(records: [line: number, record: unknown][]): Table {
  const columns = new Map<string, number>();
  const rows = records.map(([line, record]) => {
    const cells: string[] = [];
    for (const [key, value] of Object.entries(typeof record === "string" ? { url: record } : Object(record))) {
      if (!columns.has(nameOf(key))) columns.set(nameOf(key), columns.size);
      cells[columns.get(nameOf(key)) as number] = typeof value === "object" ? "" : unpadded(String(value));
    }
    return { line, cells };
  });
  return { names: [...columns.keys()], rows };
}

function jsonLines(lines: string[]): [number, unknown][] {
  return lines.flatMap((written, index): [number, unknown][] => {
    const json = unpadded(written);
    try {
      return isBlank(json) ? [] : [[index + 1, JSON.parse(json)]];
    } catch (error) {
      throw new Error(`line ${index + 1} is not JSON, and the file must have one object a line: ${messageOf(error)}`);
    }
  });
}

function rowsOf(lines: string[], delimiter: string, skipped = 0): Row[] {
  const lenient = { relax_column_count: true, relax_quotes: true, trim: true, comment: "#", comment_no_infix: true };
  // Blank lines in place of those that are skipped keep the line numbers in errors true.
  const text = "\n".repeat(skipped) + lines.slice(skipped).join("\n");
  const records = parse(text, { delimiter, info: true, ...lenient }) as unknown as {
    record: string[];
    info: { lines: number };
  }[];
  return records
    .map(({ record, info }) => ({ line: info.lines, cells: record.map(unpadded) }))
    .filter(({ cells }) => cells.some(Boolean));
}

/** Commas and semicolons occur in URLs too, so with no header they part columns only where something else shows a table. */
function guessDelimiter(lines: string[], file: string): string {
  const sample = lines.filter((line) => !isBlank(line)).slice(0, SAMPLE);
  const unquoted = sample.map((line) => line.replace(/"[^"]*"/g, ""));
  const isTable = (delimiter: string): boolean => {
    const parted = unquoted.filter((line) => line.includes(delimiter));
    const hasOtherStart = sample.some(
      (line, index) => unquoted[index]?.includes(delimiter) && !/^\s*https?:/i.test(line) && !parseAddress(line),
    );
    return parted.length > sample.length / 2 && (/\.csv(?:\.gz)?$/i.test(file) || hasOtherStart);
  };
  const hasTabs = unquoted.filter((line) => /\S\t+\S/.test(line)).length > sample.length / 2;
  return hasTabs ? "\t" : (DELIMITERS.slice(1).find(isTable) ?? "\t");
}

/** The header is the last line that looks like one before the first address, since a title may look like one too. */
function findHeader(lines: string[], isHeader: IsHeader): { at: number; delimiter?: string } | undefined {
  let header: ReturnType<typeof findHeader>;
  for (const [at, line] of lines.slice(0, SAMPLE).entries()) {
    if (isBlank(line)) continue;
    const namesBy = (delimiter: string): string[] =>
      line.split(delimiter).map((cell) => nameOf(unpadded(cell).replace(/^"(.*)"$/, "$1")));
    if (line.includes("://")) {
      if (header) break;
      continue;
    }
    const below = lines.slice(at + 1, at + SAMPLE).find((next) => next.includes("://"));
    const delimiter = DELIMITERS.find(
      (each) => line.includes(each) && (below?.includes(each) ?? true) && isHeader(namesBy(each)),
    );
    if (delimiter || isHeader(namesBy("\t"))) header = { at, delimiter };
  }
  return header;
}

/** Reads a table by its content. `file` is its name, which only helps to tell a CSV with no header from a list. */
export function parseTable(text: string, file: string, isHeader: IsHeader): Table {
  if (/^\s*\[\s*[{"\]]/.test(text))
    return tableOf((JSON.parse(text) as unknown[]).map((record, index) => [index + 1, record]));
  const lines = text.split(/\r\n?|\n/);
  if (unpadded(lines.find((line) => !isBlank(unpadded(line))) ?? "").startsWith("{")) return tableOf(jsonLines(lines));
  const header = findHeader(lines, isHeader);
  if (!header) return { names: [], rows: rowsOf(lines, guessDelimiter(lines, file)) };
  const [first, ...rows] = rowsOf(lines, header.delimiter ?? "\t", header.at);
  const names = first?.cells.map(nameOf) ?? [];
  // Joined exports repeat their header.
  return { names, rows: rows.filter(({ cells }) => cells.some((cell, at) => nameOf(cell) !== names[at])) };
}
