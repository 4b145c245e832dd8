import { nothingExtracted } from "./extractor-kinds.ts";
import type { Content } from "./reader.ts";
import type { ItemSpec, Row } from "./spec.ts";

export interface FieldWatch {
  note: (content: Content) => void;
  /** Warns of the selectors that never matched. */
  finish: () => void;
}

/** Passes each kind of warning on once. At the end it names each selector that matched on no page, usually by a typo. */
export function watchFields(
  { extract, field = [], each, content, parser }: ItemSpec,
  warn: (message: string) => void,
): FieldWatch {
  const told = new Set<string>();
  const isEmpty = (value: Row[string] | undefined) => value === null || (Array.isArray(value) && value.length === 0);
  let unmatched = field.map(([name]) => name);
  let [pages, rowCount, hasContent] = [0, 0, false];

  function complain(flag: string): void {
    const copied = parser === "browser" ? "" : "--parser browser if it is copied from a browser, or ";
    const example = flag.startsWith("--field ") ? ` --example "${flag.slice("--field ".length)}=VALUE"` : "";
    const finder = flag === "--content" ? "" : ` To find one: crawl suggest URL${example}`;
    if (!told.has(flag))
      warn(`${flag} matched nothing. Check its selector, or try ${copied}--render if scripts build the page.${finder}`);
  }
  return {
    note({ rows, warnings }) {
      pages++;
      rowCount += rows.length;
      hasContent ||= Boolean(rows[0]?.markdown);
      unmatched = unmatched.filter((name) => rows.every((row) => isEmpty(row[name])));
      for (const { about, message } of warnings) {
        if (!told.has(about)) warn(message);
        told.add(about);
      }
    },
    finish() {
      if (pages === 0) return;
      if (extract && rowCount === 0) return warn(nothingExtracted(extract, pages));
      if (each !== undefined && rowCount === 0) return complain("--each");
      for (const name of unmatched) complain(`--field ${name}`);
      if (content && !hasContent) complain("--content");
    },
  };
}
