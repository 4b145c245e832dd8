import { messageOf, optionError } from "../errors.ts";
import { readText } from "../input/input-file.ts";
import { parseTable } from "../input/table.ts";

const FORMATS = "Give an earlier audit's findings, as JSON Lines, JSON, CSV or TSV.";

const isHeader = (names: string[]): boolean => names.includes("rule") && names.includes("url");

/** Reads the findings that an earlier run wrote, by the file's content and whatever its name. */
export async function readBaseline(
  path: string,
  warn: (message: string) => void,
): Promise<{ rule: string; url: string }[]> {
  try {
    const { names, rows } = parseTable(await readText(path), path, isHeader);
    if (rows.length > 0 && !isHeader(names)) throw new Error('it has no "rule" and "url" columns');
    return rows.flatMap(({ line, cells }) => {
      const [rule, url] = [cells[names.indexOf("rule")], cells[names.indexOf("url")]];
      if (url?.includes("\uFFFD")) throw new Error(`line ${line} is not UTF-8`);
      if (rule && url) return { rule, url };
      warn(`Line ${line} of ${path} has no rule or no url, and was left out: ${cells.join(" ")}`);
      return [];
    });
  } catch (error) {
    throw optionError(`--baseline: cannot read ${path}: ${messageOf(error)}. ${FORMATS}`);
  }
}
