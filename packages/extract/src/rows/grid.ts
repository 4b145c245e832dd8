import { type Box, isCell } from "./outline.ts";

/** A table's row, with each spanning cell standing in all of its columns. */
export interface GridRow {
  box: Box;
  /** The cells that are written in it. */
  own: Box[];
  cells: (Box | undefined)[];
}

type Placed = { cell: Box; start: number; end: number; lastRow: number };

/** The most that HTML allows. */
const MAX_COLSPAN = 1000;
/** Spans may make a table this many times larger than it is written. Past that it is no table of records. */
const MAX_GROWTH = 50;

/** The nearest boxes below `box` that pass a test. A form or another wrapper may stand between, but no table. */
function nearest(box: Box, test: (inner: Box) => boolean): Box[] {
  if (box.children.every(test)) return box.children;
  const found: Box[] = [];
  const pending = box.children.toReversed();
  for (let inner = pending.pop(); inner; inner = pending.pop()) {
    if (test(inner)) found.push(inner);
    else if (inner.tag !== "table" && inner.tag !== "tr")
      for (const child of inner.children.toReversed()) pending.push(child);
  }
  return found;
}

function spanOf({ element }: Box, name: "colspan" | "rowspan"): number {
  const written = element.attribs[name];
  const span = written === undefined ? 1 : Number.parseInt(written, 10);
  if (span === 0 && name === "rowspan") return Infinity;
  return Math.max(span || 1, 1);
}

/** Places a row's cells from left to right, around those that reach down from the rows above. */
function place(own: Box[], above: Placed[], row: number): Placed[] {
  const placed: Placed[] = [];
  let [column, next] = [0, 0];
  for (const cell of own) {
    for (let span = above[next]; span && span.start <= column; span = above[++next]) {
      placed.push(span);
      column = Math.max(column, span.end);
    }
    const end = column + Math.min(spanOf(cell, "colspan"), MAX_COLSPAN);
    placed.push({ cell, start: column, end, lastRow: row + spanOf(cell, "rowspan") - 1 });
    column = end;
  }
  return next < above.length ? placed.concat(above.slice(next)) : placed;
}

/** Lays a table out as a browser does. A column in which no cell starts is left out, so a huge `colspan` costs nothing. */
export function gridOf(table: Box): GridRow[] {
  const rows = nearest(table, ({ tag }) => tag === "tr").map((box) => ({ box, own: nearest(box, isCell) }));
  const limit = MAX_GROWTH * rows.reduce((sum, { own }) => sum + own.length, 100);
  const layout: Placed[][] = [];
  const starts = new Set<number>();
  let size = 0;
  for (const [row, { box, own }] of rows.entries()) {
    // A span ends with its <thead> or <tbody>.
    const above = box.parent === rows[row - 1]?.box.parent ? (layout[row - 1] ?? []) : [];
    const placed = place(
      own,
      above.filter(({ lastRow }) => lastRow >= row),
      row,
    );
    for (const { start } of placed) starts.add(start);
    layout.push(placed);
    size += placed.length;
    if (size > limit) return [];
  }
  if (starts.size * rows.length > limit) return [];
  const columns = [...starts].sort((a, b) => a - b);
  return rows.map(({ box, own }, row) => {
    const placed = layout[row] as Placed[];
    let at = 0;
    const cells = columns.map((column) => {
      while ((placed[at]?.end ?? Infinity) <= column) at++;
      return (placed[at]?.start ?? Infinity) <= column ? placed[at]?.cell : undefined;
    });
    return { box, own, cells };
  });
}
