// A part of a code block needs its fences, and a part of a table its header.

import { Parts } from "./parts.ts";
import { addProse, startOf } from "./prose.ts";

/** If the fences or the header leave less room than this for a line, the block is cut as plain text. */
const LEAST_ROOM = 8;

/** What every part of a block repeats: a code block's fences, or a table's header. */
interface Frame {
  head: string;
  /** The closing fence with the newline before it, or nothing for a table. */
  tail: string;
  /** Cuts a line that is longer than `room`. */
  cut: (line: string, room: number) => string[];
}

/** Adds the lines in as many framed parts as they need. Returns false if the frame leaves no room for them. */
function addFramed(parts: Parts, lines: readonly string[], { head, tail, cut }: Frame): boolean {
  const room = parts.size - parts.lengthOf(`${head}\n${tail}`);
  if (room < LEAST_ROOM) return false;
  let text = head;
  let length = parts.lengthOf(head + tail);
  for (const line of lines.flatMap((each) => (each.length > room ? cut(each, room) : each))) {
    const added = line.length + 1 + parts.margin;
    if (text === head && length + added > parts.roomAfter("\n\n")) parts.close();
    if (length + added > parts.roomAfter("\n\n")) {
      parts.add(text + tail, "\n\n");
      parts.close();
      [text, length] = [head, parts.lengthOf(head + tail)];
    }
    text += `\n${line}`;
    length += added;
  }
  return parts.add(text + tail, "\n\n");
}

function cutCodeLine(line: string, room: number): string[] {
  const pieces: string[] = [];
  for (let rest = line; rest !== ""; rest = rest.slice(pieces.at(-1)?.length)) {
    const space = rest.length > room ? rest.slice(0, room).lastIndexOf(" ") : -1;
    pieces.push(startOf(rest, space > room / 2 ? space + 1 : room));
  }
  return pieces;
}

/** Adds a code block in parts, each between fences of its own. */
export function addCode(parts: Parts, text: string): void {
  let lines = text.split("\n");
  const opening = /^ {0,3}(`{3,}|~{3,})/.exec(text)?.[1];
  let [head, fence] = [lines[0] as string, opening ?? "```"];
  if (opening) {
    const isClosed = lines.length > 1 && new RegExp(`^ {0,3}${opening}+\\s*$`).test(lines.at(-1) as string);
    lines = lines.slice(1, isClosed ? -1 : undefined);
  } else {
    for (const [run] of text.matchAll(/`{3,}/g)) if (run.length >= fence.length) fence = `${run}\``;
    [head, lines] = [fence, lines.map((line) => line.replace(/^(?: {0,3}\t| {1,4})/, ""))];
  }
  if (!addFramed(parts, lines, { head, tail: `\n${fence}`, cut: cutCodeLine })) addProse(parts, text, "\n\n");
}

const cellsOf = (row: string): string[] =>
  row
    .trim()
    .replace(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());

const rowOf = (cells: readonly string[]): string => `|${cells.join("|")}|`;

/** Makes several rows of one. Each piece of a cell stays in its column. */
function cutRow(row: string, room: number, columns: number): string[] {
  const cells = cellsOf(row);
  // A parser ignores cells past the header's, so they join the last one.
  if (cells.length > columns) cells.push(cells.splice(columns - 1).join(" "));
  const free = room - cells.length - 1;
  const rows: string[][] = [];
  let left = 0;
  for (const [column, cell] of cells.entries()) {
    const pieces = new Parts(free);
    addProse(pieces, cell, "");
    pieces.close();
    for (const [nth, piece] of pieces.done.entries()) {
      if (nth > 0 || piece.length > left) {
        rows.push(cells.map(() => ""));
        left = free;
      }
      (rows.at(-1) as string[])[column] = piece;
      left -= piece.length;
    }
  }
  return rows.map(rowOf);
}

/** Adds a table in parts, each under its header. A header that would fill most of every part is written once. */
export function addTable(parts: Parts, text: string): void {
  const [header = "", rule = "", ...rows] = text.split("\n");
  const columns = cellsOf(rule).length;
  const head = `${header}\n${rule}`;
  const blank = `${rowOf(Array(columns).fill(" "))}\n${rowOf(Array(columns).fill("-"))}`;
  const roomUnder = (top: string): number => parts.size - parts.lengthOf(`${top}\n`) - columns - 1;
  const cut = (row: string, room: number): string[] => cutRow(row, room, columns);
  if (roomUnder(head) >= Math.max(LEAST_ROOM, parts.size / 8)) addFramed(parts, rows, { head, tail: "", cut });
  else if (roomUnder(blank) >= LEAST_ROOM) addFramed(parts, [header, ...rows], { head: blank, tail: "", cut });
  else addProse(parts, text, "\n\n");
}
