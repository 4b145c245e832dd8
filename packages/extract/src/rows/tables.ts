import { type GridRow, gridOf } from "./grid.ts";
import { isCardCell } from "./groups.ts";
import { type Box, findIn, isHeading, type Outline } from "./outline.ts";

/** A row of data, with the rows that span the table above and below it. */
export interface TableRow extends GridRow {
  section?: Box;
  details?: Box;
}

/** A table that holds records, and is not there for layout. */
export interface Table {
  box: Box;
  /** One for each column, which is empty if the column has none. */
  headers: string[];
  rows: TableRow[];
}

const isBold = ({ tag }: Box): boolean => tag === "b" || tag === "strong";
const filled = ({ own }: GridRow): Box[] => own.filter(({ size }) => size > 0);
const spansTable = ({ own, cells }: GridRow): boolean =>
  own.length === 1 && cells.every((cell) => !cell || cell === own[0]);

function isMarkedHeader(page: Outline, row: GridRow): boolean {
  const cells = filled(row);
  if (row.box.parent?.tag === "thead") return true;
  if (cells.length > 0 && cells.every(({ tag }) => tag === "th"))
    return cells.length > 1 || (row.own.length <= 2 && row.own[0]?.size === 0);
  const looksLikeHeader = (cell: Box) =>
    cell.size < 60 &&
    (/head|\bhdr\b/.test(`${cell.classes.words} ${row.box.classes.words}`) ||
      findIn(page, cell, isBold)?.size === cell.size);
  return cells.length > 1 && cells.every(looksLikeHeader);
}

/** A first row in plain cells is the header if it has words where all the rows below it have figures or links. */
function isPlainHeader(page: Outline, row: GridRow, below: GridRow[]): boolean {
  const isData = (cell?: Box) =>
    cell !== undefined && (cell.links > 0 || (cell.size < 200 && /\d/.test(page.textOf(cell))));
  if (below.length < 2 || filled(row).length < 3 || row.own.some((cell) => cell.size > 40 || isData(cell)))
    return false;
  return row.cells.some((cell, column) => cell?.size && below.every(({ cells }) => isData(cells[column])));
}

function headerRowsOf(page: Outline, rows: GridRow[]): GridRow[] {
  const [first, ...rest] = rows.slice(0, 12);
  if (!first) return [];
  if (!isMarkedHeader(page, first)) return isPlainHeader(page, first, rest) ? [first] : [];
  const headers = [first];
  for (const row of rest) {
    const isGrouped = (headers.at(-1) as GridRow).own.length < first.cells.length;
    const continues = row.box.parent?.tag === "thead" || (isGrouped && filled(row).every(({ tag }) => tag === "th"));
    if (!continues) break;
    headers.push(row);
  }
  return headers;
}

function headerText(page: Outline, cell: Box): string {
  const text = cell.size > 0 && cell.size < 200 ? page.textOf(cell) : (cell.element.attribs["aria-label"] ?? "");
  // What says how the table is sorted differs from page to page.
  return text
    .replace(/\s+/g, " ")
    .replace(/[▲▼△▽↑↓↕⇅▴▾]|\bsort(?:ed)? (?:a|de)scending\b/gi, "")
    .trim();
}

/** A row of one cell is a heading for those below it, unless most rows have one, with their details. */
function withSpanningRows(rows: GridRow[], isData: Set<GridRow>): TableRow[] {
  const notes = new Set(rows.filter((row) => spansTable(row) && row.box.size > 0));
  const followed = rows.filter((row, at) => isData.has(row) && notes.has(rows[at + 1] as GridRow));
  const areDetails = followed.length > 1 && followed.length > isData.size / 2;
  let section: Box | undefined;
  return rows.flatMap((row, at) => {
    if (notes.has(row) && !areDetails && row.box.links < 2 && row.box.size < 100) section = row.own[0];
    const next = rows[at + 1] as GridRow;
    return isData.has(row)
      ? [{ ...row, section, details: areDetails && notes.has(next) ? next.own[0] : undefined }]
      : [];
  });
}

/** Whether cells with no headers each hold one value. If not, the rows are better read as cards. */
function isPlain(page: Outline, rows: GridRow[]): boolean {
  const hasParts = (box: Box) => isHeading(box) || box.tag === "table" || box.sample.endsWith(":");
  const rich = rows.slice(0, 20).filter(({ box, own }) => own.some(isCardCell) || findIn(page, box, hasParts));
  return rich.length < Math.min(rows.length, 20) / 2;
}

/** A table of one thing's properties: each row is a label and a value. */
const isLabelled = ({ own: [label, ...values] }: GridRow, page: Outline): boolean =>
  values.length === 1 &&
  label !== undefined &&
  ((label.tag === "th" && values[0]?.tag === "td") || (label.size < 60 && page.textOf(label).endsWith(":")));

/** Reads a table's structure. It gives `"properties"` for labels with their values, and nothing for a layout. */
export function tableOf(page: Outline, box: Box): Table | "properties" | undefined {
  const all = gridOf(box).filter((row) => !row.box.hidden && row.box.parent?.tag !== "tfoot" && row.box.size > 0);
  const isSingle = all[0]?.cells.length === 1;
  if (isSingle && all[0]?.own[0]?.tag !== "th") return undefined;
  const wide = isSingle ? all : all.filter((row) => !spansTable(row));
  // A title may stand above the headers, in a row of a few wide cells.
  const isTitle = (row: GridRow, next?: GridRow) =>
    next &&
    row.own.length < next.own.length &&
    row.own.every(({ tag }) => tag === "td") &&
    row.box.parent?.tag !== "thead" &&
    isMarkedHeader(page, next);
  if (wide[0] && isTitle(wide[0], wide[1])) wide.shift();
  if (wide.length > 0 && wide.every((row) => isLabelled(row, page))) return "properties";
  const headerRows = isSingle ? wide.slice(0, 1) : headerRowsOf(page, wide);
  const headers = (wide[0]?.cells ?? []).map((_, column) => {
    const cells = new Set(headerRows.flatMap(({ cells }) => cells[column] ?? []));
    return [...cells]
      .map((cell) => headerText(page, cell))
      .filter(Boolean)
      .join(" ");
  });
  const [header] = headerRows;
  const repeatsHeader = ({ box, own }: GridRow) =>
    header !== undefined &&
    box.size === header.box.size &&
    own.length === header.own.length &&
    page.textOf(box) === page.textOf(header.box);
  const data = wide.slice(headerRows.length).filter((row) => !repeatsHeader(row));
  if (data.length === 0) return undefined;
  if (!header && data.filter((row) => isLabelled(row, page)).length > data.length / 2) return "properties";
  // A month's calendar.
  if (headers.length === 7 && data.every((row) => row.own.every(({ size }) => size <= 2))) return "properties";
  if (!header && !isPlain(page, data)) return undefined;
  return { box, headers, rows: withSpanningRows(isSingle ? data : all, new Set(data)) };
}
