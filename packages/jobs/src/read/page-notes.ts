import type { Page } from "@crawl/core";
import type { Source } from "@crawl/html";
import { watchFields } from "./field-watch.ts";
import type { Content, Warning } from "./reader.ts";
import type { ItemSpec } from "./spec.ts";

type Read = Source & Pick<Page, "emptyFields">;

export interface PageNotes {
  /** Call it from the handler, with no `content` for a page that is to give no items. */
  note: (page: Read, content: Content | undefined) => void;
  hooks: { extract: (page: Read) => void; on: { close: () => void } };
}

const isEmpty = (value: unknown): boolean =>
  Array.isArray(value) ? value.every(isEmpty) : value === null || value === "";

/** What automatic rendering is to take as missing. Many a whole page has no description or language, so those are not. */
function emptyFieldsOf({ field = [], each, extract, markdown }: ItemSpec, { rows }: Content): string[] {
  if (rows.length === 0) return ["rows"];
  const names = [
    ...field.map(([name]) => name),
    ...(extract === "product" ? ["name", "price"] : []),
    ...(markdown ? ["markdown"] : each !== undefined && field.length === 0 ? ["text"] : []),
  ];
  return names.filter((name) => rows.every((row) => isEmpty(row[name])));
}

/** Watches a job's fields as `watchFields` does, but not in readings that are discarded for that of a rendered page. */
export function pageNotes(spec: ItemSpec, warn: (message: string) => void): PageNotes {
  const watch = watchFields(spec, warn);
  const contents = new WeakMap<Read, Content>();
  /** A reader tells of a wrong charset only once, so that warning must outlast a discarded reading. */
  let misread: Warning[] = [];
  return {
    note(page, content) {
      page.emptyFields = content ? emptyFieldsOf(spec, content) : [];
      if (content) contents.set(page, content);
      if (content && misread.length === 0) misread = content.warnings.filter(({ about }) => about === "--charset");
    },
    hooks: {
      extract(page) {
        const content = contents.get(page);
        if (content) watch.note({ ...content, warnings: [...content.warnings, ...misread] });
      },
      on: { close: watch.finish },
    },
  };
}
