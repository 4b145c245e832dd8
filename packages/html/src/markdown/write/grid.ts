import type { Node } from "../node.ts";
import { BLOCKS, HEADINGS } from "../tags.ts";
import { outermost, walk } from "../walk.ts";
import { codeIn } from "./code.ts";

/** A table without header cells is taken for layout if a cell has more text, or more blocks, than this. */
const LONGEST_CELL = 500;
const MOST_BLOCKS = 3;
/** A grid with more places than this for each of its cells would be nearly all padding. */
const MOST_PLACES_A_CELL = 20;

/** A table's cells by row and column. A place that a spanning cell covers is empty. */
type Grid = (Node | undefined)[][];

const isCell = ({ name }: Node): boolean => name === "td" || name === "th";

/** Whether a cell holds what a Markdown table cannot. It stops at a nested table, so that none is read twice. */
function needsBlocks(cell: Node, table: Node, hasHeader: boolean): boolean {
  let blocks = 0;
  let needed = !hasHeader && cell.length > LONGEST_CELL;
  walk(cell, {
    enter(node) {
      const { name } = node;
      if (name === "pre") needed ||= !hasHeader || node.length > LONGEST_CELL || codeIn(node).includes("\n");
      needed ||= name === "table" || (!hasHeader && HEADINGS.has(name));
      if (name !== "div" && BLOCKS.has(name)) blocks++;
      return !needed && name !== "pre";
    },
  });
  const isPagesText = cell.prose > 0 && cell.length > table.length * 0.6;
  return needed || (!hasHeader && blocks - 1 > (isPagesText ? 1 : MOST_BLOCKS));
}

function spanOf(cell: Node, name: string): number {
  const span = Number.parseInt(cell.attributes[name] ?? "1", 10);
  return span > 0 ? Math.min(span, 65_534) : span === 0 && name === "rowspan" ? Infinity : 1;
}

interface Span {
  start: number;
  end: number;
  lastRow: number;
}

/** The column that each cell starts in. Spans are kept as ranges, so their size costs nothing. */
function place(rows: Node[], budget: number): Map<number, Node>[] | undefined {
  let above: Span[] = [];
  let steps = 0;
  const placed: Map<number, Node>[] = [];
  for (const [index, row] of rows.entries()) {
    // A span ends with its group of rows.
    const covering = row.parent === rows[index - 1]?.parent ? above.filter(({ lastRow }) => lastRow >= index) : [];
    const starts = new Map<number, Node>();
    let column = 0;
    let next = 0;
    above = [];
    for (const cell of row.elements) {
      for (let span = covering[next]; span && span.start <= column; span = covering[++next]) {
        column = Math.max(column, span.end);
        above.push(span);
      }
      starts.set(column, cell);
      const span = {
        start: column,
        end: column + spanOf(cell, "colspan"),
        lastRow: index + spanOf(cell, "rowspan") - 1,
      };
      above.push(span);
      column = span.end;
    }
    above = above.concat(covering.slice(next));
    steps += above.length;
    if (steps > budget) return undefined;
    placed.push(starts);
  }
  return placed;
}

/** A table of data as a grid. One that only lays out a page, or that Markdown cannot hold, has none. */
export function gridOf(table: Node): Grid | undefined {
  if (/^(?:presentation|none)$/.test(table.attributes.role ?? "")) return undefined;
  const parts = outermost(table, (node) => node !== table && /^(?:tr|caption|table)$/.test(node.name));
  const rows = parts.filter(({ name }) => name === "tr");
  const cells = rows.flatMap((row) => row.elements);
  const captions = parts.filter(({ name }) => name === "caption");
  // Sloppy markup may leave text outside the cells, which a grid would lose.
  const held = [...cells, ...captions].reduce((sum, { length }) => sum + length, 0);
  if (held < table.length || !cells.every(isCell)) return undefined;
  const hasHeader = cells.some(({ name }) => name === "th") || rows[0]?.parent?.name === "thead";
  if ((rows.length < 2 && !hasHeader) || [...cells, ...captions].some((cell) => needsBlocks(cell, table, hasHeader)))
    return undefined;

  const budget = cells.length * MOST_PLACES_A_CELL;
  const placed = place(rows, budget)?.filter((starts) => starts.size > 0) ?? [];
  const columns = [...new Set(placed.flatMap((starts) => [...starts.keys()]))].sort((a, b) => a - b);
  if (columns.length < 2 || placed.length * columns.length > budget) return undefined;
  return placed.map((starts) => columns.map((column) => starts.get(column)));
}
