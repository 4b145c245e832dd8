import { parseAddress } from "../address.ts";
import { messageOf, optionError } from "../errors.ts";
import { readText } from "./input-file.ts";
import { parseTable, type Table } from "./table.ts";

type Warn = (message: string) => void;

/** The names of a column of addresses, the surest first. */
const HEADINGS = [/^(?:page|start|old)?urls?$/, /^(?:page|start|old)?(?:address(?:es)?|loc|links?|sites?|domains?)$/];

/** The column headed as addresses, or else the one that has the most of them. */
function columnOf({ names, rows }: Table): number {
  const scores = new Map<number, number>();
  for (const { cells } of rows.slice(0, 50))
    cells.forEach((cell, column) => {
      if (parseAddress(cell)) scores.set(column, (scores.get(column) ?? 0) + 1 + Number(cell.includes("://")));
    });
  const headed = HEADINGS.flatMap((heading) => names.flatMap((name, column) => (heading.test(name) ? column : [])));
  return (
    headed.find((column) => scores.has(column)) ?? headed[0] ?? [...scores].sort(([, a], [, b]) => b - a)[0]?.[0] ?? 0
  );
}

/** Each row that has an address, with a function that gives its cell under the first of some names that the table has. */
export function* addressedRows(
  text: string,
  file: string,
  warn: Warn,
): Generator<{ url: string; line: number; cell: (...names: string[]) => string | undefined }> {
  const table = parseTable(text, file, (names) => names.some((name) => HEADINGS.some((heading) => heading.test(name))));
  const column = columnOf(table);
  let hasBegun = table.names.length > 0;
  for (const { line, cells } of table.rows) {
    const written = cells[column] ?? "";
    if (written.includes("\uFFFD")) throw new Error(`Line ${line} is not UTF-8. Save the file as UTF-8`);
    const url = parseAddress(written);
    const cell = (...names: string[]): string | undefined => {
      const at = names.map((name) => table.names.indexOf(name)).find((index) => index >= 0);
      return at === undefined ? undefined : (cells[at] ?? "");
    };
    if (url) yield { url, line, cell };
    // What comes before the first address is a title or a heading, unless it was meant as an address.
    else if (hasBegun || /:\/|www\.|^\{/.test(written))
      warn(`Line ${line} of ${file} has no web address, and was left out: ${cells.join(" ")}`);
    hasBegun ||= url !== undefined;
  }
}

/** Reads addresses from a file, or from stdin if it is `-`: one a line, in a column of a table, or in JSON. */
export async function readUrlList(path: string, warn: Warn): Promise<string[]> {
  const name = path === "-" ? "stdin" : path;
  try {
    // `--failed` writes a retryUrl for a file, which is tried again through its page.
    return Array.from(
      addressedRows(await readText(path), name, warn),
      ({ url, cell }) => parseAddress(cell("retryurl") ?? "") ?? url,
    );
  } catch (error) {
    throw optionError(`--urls: cannot read ${name}: ${messageOf(error)}`);
  }
}
