import { linkResolver } from "@crawl/html";
import type { Row } from "./cards.ts";
import { uniqueKeys } from "./keys.ts";
import { type Box, copyOf, type Outline } from "./outline.ts";
import type { Table, TableRow } from "./tables.ts";
import { linkOf } from "./titles.ts";

type Column = [key: string, values: (string | null)[]];

/** Reads tables that have the same headers. A column with links is followed by one with their addresses. */
export function readTables(page: Outline, tables: Table[]): Row[] {
  const rows = tables.flatMap((table) => table.rows);
  const resolve = linkResolver(page.source);
  const unique = uniqueKeys();
  /** A cell that spans many rows or columns is read once. */
  function once(read: (cell: Box) => string | undefined): (cell: Box | undefined) => string | null {
    const known = new Map<Box, string | null>();
    return (cell) => {
      if (cell && !known.has(cell)) known.set(cell, read(cell) || null);
      return cell ? (known.get(cell) ?? null) : null;
    };
  }
  const textOf = once((cell) => copyOf(page.textOf(cell)));
  const addressOf = once((head) => {
    const link = head.links > 0 ? linkOf(page, { head, tail: [] }, undefined, undefined) : undefined;
    return link && (resolve(link)?.href ?? link);
  });
  function columnsOf(name: string, isKept: boolean, cellOf: (row: TableRow) => Box | undefined): Column[] {
    const cells = rows.map(cellOf);
    const [texts, addresses] = [cells.map(textOf), cells.map(addressOf)];
    const key = unique(name);
    const columns: Column[] = isKept || texts.some(Boolean) ? [[key, texts]] : [];
    return addresses.some(Boolean) ? [...columns, [unique(`${key} link`), addresses]] : columns;
  }
  const columns = [
    ...(tables[0] as Table).headers.flatMap((header, at) =>
      columnsOf(header || `column${at + 1}`, header !== "", ({ cells }) => cells[at]),
    ),
    ...columnsOf("section", false, ({ section }) => section),
    ...columnsOf("details", false, ({ details }) => details),
  ];
  return rows.map((_, row) => Object.fromEntries(columns.map(([key, values]) => [key, values[row] ?? null])));
}
