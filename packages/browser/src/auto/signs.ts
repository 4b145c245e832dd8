import { createHash } from "node:crypto";
import type { Page, Response } from "@crawl/core";
import { isShell, select } from "@crawl/html";

/** What a document shows of its need for a browser, before any handler has read it. */
export interface Look {
  /**
   * `shell` has no content, and `thin` has little. In `filled`, an inline script writes links, or writes into an empty
   * element. `full` shows no need.
   */
  kind: "shell" | "thin" | "filled" | "full";
  /** Stands for the scripts that it has, which tell one of a site's templates from another. */
  scripts: string;
}

const THIN_BYTES = 200;
const RUNS = /^\s*(?:$|module|.*(?:java|ecma)script)/i;
const WRITES = /\.(?:(?:inner|outer)(?:HTML|Text)|textContent)\s*\+?=(?!=)|\.(?:insertAdjacent\w+|append\w*|write)\(/;
const MAKES_LINK = /<a\s[^<>]{0,200}href|createElement\(\s*["'`]a["'`]/;

/** Gives nothing for a page with no script, which a browser would not change. */
export function lookOf(document: Response): Look | undefined {
  const root = select(document);
  const scripts = [...root.css("script")].filter((script) => RUNS.test(script.attr("type") ?? ""));
  if (scripts.length === 0 && root.css("body[onload]").length === 0) return undefined;
  const writers = scripts.map((script) => script.css("::text").get() ?? "").filter((code) => WRITES.test(code));
  // Versions and the ids of records differ from page to page.
  const names = scripts.map((script) => script.attr("src")?.replace(/\?.*|.*\/|\d+/g, "") ?? "");
  const digest = createHash("sha256").update(JSON.stringify([...new Set(names), writers.length > 0]));

  function kindOf(): Look["kind"] {
    if (isShell(document)) return "shell";
    if (isShell(document, { maxText: THIN_BYTES })) return "thin";
    if (writers.length === 0) return "full";
    const words = new Set(writers.join(" ").split(/[^\w-]+/));
    const isNamed = (names: string): boolean => names.split(" ").some((name) => name !== "" && words.has(name));
    const fillsOne = (): boolean =>
      [...root.css(":is([id], [class]):not(img, input, script, br, hr):empty")].some((element) =>
        isNamed(`${element.attr("id") ?? ""} ${element.attr("class") ?? ""}`),
      );
    return writers.some((code) => MAKES_LINK.test(code)) || fillsOne() ? "filled" : "full";
  }
  return { kind: kindOf(), scripts: digest.digest("hex").slice(0, 8) };
}

const isEmpty = (value: unknown): boolean =>
  value === undefined ||
  value === null ||
  Number.isNaN(value) ||
  (typeof value === "string" && value.trim() === "") ||
  (Array.isArray(value) && value.every(isEmpty));

/** The keys that are empty in every one of a page's items. */
export function emptyFieldsOf(page: Page, items: readonly unknown[]): readonly string[] {
  const records: Record<string, unknown>[] = items.map((item) => (typeof item === "object" ? Object(item) : { item }));
  return page.emptyFields ?? Object.keys(records[0] ?? {}).filter((key) => records.every((row) => isEmpty(row[key])));
}
