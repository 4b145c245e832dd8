import { type Format, linesOf, recordOf } from "./source.ts";
import { type ColumnType, columnsOf, type TableOptions, textOf } from "./table.ts";

const STRING = { type: "BYTE_ARRAY", converted_type: "UTF8" } as const;
const ELEMENTS = {
  boolean: { type: "BOOLEAN" },
  integer: { type: "INT64" },
  real: { type: "DOUBLE" },
  text: STRING,
  json: STRING,
  mixed: STRING,
} as const;

/** A row group is held in memory, so it ends at this many characters of JSON, or this many cells. */
const GROUP = { characters: 4_000_000, cells: 250_000 };

function cell(value: unknown, type: ColumnType): unknown {
  if (value === null || type === "boolean" || type === "real") return value;
  return type === "integer" ? BigInt(value as number) : textOf(value);
}

export function parquet(options: TableOptions): Format {
  const load = () => import("hyparquet-writer");
  const format: Format = async function* (source, { warn }) {
    const { ByteWriter, ParquetWriter } = await load();
    const columns = await columnsOf(source, options, warn);
    const writer = new ByteWriter();
    const file = new ParquetWriter({
      writer,
      schema: [
        { name: "root", num_children: columns.length },
        ...columns.map(({ name, type }) => ({ name, repetition_type: "OPTIONAL" as const, ...ELEMENTS[type] })),
      ],
    });
    let rows: Record<string, unknown>[] = [];
    let characters = 0;
    async function endGroup(): Promise<void> {
      const columnData = columns.map(({ name, type, of }) => ({ name, data: rows.map((row) => cell(of(row), type)) }));
      if (rows.length > 0) await file.write({ columnData, rowGroupSize: rows.length });
      [rows, characters] = [[], 0];
    }
    function takeBytes(): Uint8Array {
      const bytes = writer.getBytes().slice();
      writer.index = 0;
      return bytes;
    }
    for await (const piece of source()) {
      for (const line of linesOf(piece)) {
        rows.push(recordOf(JSON.parse(line)));
        characters += line.length;
        if (characters < GROUP.characters && rows.length * columns.length < GROUP.cells) continue;
        await endGroup();
        yield takeBytes();
      }
    }
    await endGroup();
    await file.finish();
    yield takeBytes();
  };
  return Object.assign(format, { load });
}
