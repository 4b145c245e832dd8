import type { Node } from "../node.ts";
import { findNear, outermost, type Visitor, walk } from "../walk.ts";
import { replaceInPieces } from "./escape.ts";
import { gridOf } from "./grid.ts";
import type { Output } from "./output.ts";

/** A browser shows a table's head first and its foot last, wherever they are written. */
function orderParts(table: Node): void {
  const first = (name: string) => table.elements.find((part) => part.name === name);
  // A second head or foot is shown where it stands.
  const places = new Map<Node | string | undefined, number>([
    [first("caption"), -2],
    [first("thead"), -1],
    [first("tfoot"), 1],
  ]);
  table.children.sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
}

function isHeading(cell: Node | undefined): boolean {
  if (cell?.name !== "td" || cell.length === 0 || cell.parent?.parent?.name === "thead") return true;
  return !!findNear(cell, ({ name, length }) => (name === "b" || name === "strong") && length === cell.length);
}

/** Writes a table of data as a GFM table, and tells whether it is one. `writer` writes what is in its cells. */
export function writeTable(table: Node, out: Output, writer: Visitor): boolean {
  orderParts(table);
  const grid = out.line ? undefined : gridOf(table);
  if (!grid) return false;
  for (const caption of outermost(table, ({ name }) => name === "caption")) walk(caption, writer);
  const textOf = (cell: Node | undefined) => {
    if (cell) walk(cell, writer);
    return replaceInPieces(replaceInPieces(out.inline.take(), /\|/g, "\\|"), /\n/g, "<br>");
  };
  out.line = "cell";
  out.inline.inCell = true;
  const [first = [], ...rest] = grid.map((cells) => cells.map(textOf));
  out.line = undefined;
  out.inline.inCell = false;
  // GFM needs a header row, so it is an empty one if the page gives none.
  const [header, body] = grid[0]?.every(isHeading) ? [first, rest] : [first.map(() => ""), [first, ...rest]];
  const rows = body.filter((cells) => cells.some(Boolean));
  if (rows.length === 0 && !header.some(Boolean)) return true;
  out.blocks.write([header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n"));
  out.blocks.setApart();
  return true;
}
