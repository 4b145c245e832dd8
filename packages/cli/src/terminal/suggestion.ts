import { printable } from "@crawl/core";
import type { Inspection } from "@crawl/jobs";

type Item = Record<string, unknown>;

const PREVIEWED = 3;
const MAX_PATHS = 40;

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
const isFilled = (value: unknown): boolean => [value].flat().some((member) => member !== null && member !== "");

/** A word as a POSIX shell takes it. */
export const shellWord = (word: string): string =>
  /^[\w./:=@%+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

function shortened(value: unknown, length: number): string {
  const text = (typeof value === "string" ? value : JSON.stringify(value)).replace(/\s+/g, " ");
  const characters = [...text.slice(0, length * 2)];
  if (characters.length <= length) return text;
  // Addresses differ at their ends.
  return /^\w+:\/\//.test(text) ? `…${text.slice(1 - length)}` : `${characters.slice(0, length - 1).join("")}…`;
}

function aligned(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) => `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")}`.trimEnd());
}

/** A line for each field and a column for each item, so that many fields still fit a terminal. */
function preview(items: Item[]): string[] {
  const shown = items.slice(0, PREVIEWED);
  const names = Object.keys(shown[0] ?? {}).filter((name) => name !== "url");
  const width = Math.floor(84 / shown.length);
  return aligned(names.map((name) => [shortened(name, 24), ...shown.map((item) => shortened(item[name], width))]));
}

function command(start: string, { each, fields }: Inspection["selectors"]): string[] {
  const words = [
    each === undefined ? start : `${start} --each ${shellWord(each)}`,
    ...Object.entries(fields).map(([name, selector]) => `--field ${shellWord(`${name}=${selector}`)}`),
  ];
  return `  ${words.join(words.join(" ").length > 116 ? " \\\n    " : " ")}`.split("\n");
}

/** How well the selectors do on one page. */
function trial({ url, items }: Inspection["pages"][number], { each }: Inspection["selectors"]): string[] {
  const gaps = Object.keys(items[0] ?? {}).flatMap((name) => {
    const empty = items.filter((item) => !isFilled(item[name])).length;
    return empty === 0 ? [] : [each === undefined ? `no ${name}` : `${empty} with no ${name}`];
  });
  return [
    `${url}: ${[counted(items.length, each === undefined ? "item" : "row"), ...gaps].join(", ")}`,
    ...preview(items),
  ];
}

function structuredData({ structured }: Inspection): string[] {
  const rows = structured
    .slice(0, MAX_PATHS)
    .map(({ selector, value, count }) => [selector, shortened(value, 60) + (count > 1 ? ` (first of ${count})` : "")]);
  const more = structured.length > MAX_PATHS ? [`  and ${structured.length - MAX_PATHS} more`] : [];
  return rows.length > 0 ? ["Structured data, for --field NAME=PATH:", ...aligned(rows), ...more] : [];
}

/** What `crawl suggest` prints. `start` is the beginning of a command that reads the first page. */
export function suggestionLines(inspection: Inspection, start: string, hasExamples: boolean): string[] {
  const { selectors, pages, groups } = inspection;
  const hasFields = Object.keys(selectors.fields).length > 0;
  const best = hasFields ? [...pages.map((page) => trial(page, selectors)), command(start, selectors)] : [];
  const others = groups
    .filter(({ main }) => !main)
    .flatMap((group) => [
      [`Repeated, but not the page's main records: ${counted(group.count, "row")}`, ...preview(group.preview)],
      command(start, group),
    ]);
  const sections = hasExamples ? best : [structuredData(inspection), ...best, ...others];
  return sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines, at) => (at > 0 ? ["", ...lines] : lines))
    .map((line) => printable(line));
}
