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

/**
 * The fields that came out empty, which tell automatic rendering that a page may need the browser. The default item's
 * keys do not count, since many complete pages have no description or language.
 */
function emptyFieldsOf({ field = [], each, extract, markdown }: ItemSpec, { rows }: Content): string[] {
  if (rows.length === 0) return ["rows"];
  const names = [
    ...field.map(([name]) => name),
    ...(extract === "product" ? ["name", "price"] : []),
    ...(markdown ? ["markdown"] : each !== undefined && field.length === 0 ? ["text"] : []),
  ];
  const isEmpty = (value: unknown): boolean => [value].flat().every((part) => part === null || part === "");
  return names.filter((name) => rows.every((row) => isEmpty(row[name])));
}

/**
 * Collects a job's warnings about fields, as `watchFields` does. Automatic rendering may read a page twice, and only
 * the reading that is kept reaches the `extract` hook, so only that one counts.
 */
export function pageNotes(spec: ItemSpec, warn: (message: string) => void): PageNotes {
  const watch = watchFields(spec, warn);
  const contents = new WeakMap<Read, Content>();
  /**
   * Warnings from readings that were not kept, or not yet. A reader warns only once for each field, so such a warning
   * is saved, and given when a kept reading has the same problem.
   */
  const unreported = new Set<Warning>();
  return {
    note(page, content) {
      page.emptyFields = content ? emptyFieldsOf(spec, content) : [];
      if (content) contents.set(page, content);
      for (const warning of content?.warnings ?? []) unreported.add(warning);
    },
    hooks: {
      extract(page) {
        const content = contents.get(page);
        if (!content) return;
        for (const warning of content.warnings) unreported.delete(warning);
        const stillRelevant = [...unreported].filter(({ about }) => {
          const name = /^--field (.*)/.exec(about)?.[1];
          return name === undefined || content.rows.some((row) => [row[name]].flat().includes(null));
        });
        for (const warning of stillRelevant) unreported.delete(warning);
        watch.note({ ...content, warnings: [...content.warnings, ...stillRelevant] });
      },
      on: { close: watch.finish },
    },
  };
}
