import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, extname } from "node:path";
import type { AuditResult } from "@crawl/audit";
import type { Extension } from "@crawl/core";

interface Row {
  from: string;
  to: string;
  status: 301;
}

/** Addresses are paths, so that the rules also hold on a host other than the audited one. */
function rowsOf({ redirects }: AuditResult<string>): Row[] {
  return Array.from(redirects(), ({ from, to }) => {
    const { origin } = new URL(from);
    return {
      from: from.slice(origin.length),
      to: to.startsWith(`${origin}/`) ? to.slice(origin.length) : to,
      status: 301,
    };
  });
}

/** In a `_redirects` file, `*` and `:name` are patterns, and a query's parameters are fields of their own. */
function ruleOf({ from, to, status }: Row): { source: string; line: string } {
  const literal = (text: string): string => text.replaceAll("*", "%2A").replace(/(?<=[/=]):/g, "%3A");
  const source = literal(from)
    .replace(/\?(.*)/, (_, query: string) => ` ${query.replaceAll("&", " ")}`)
    .trim();
  return { source, line: `${source} ${literal(to)} ${status}\n` };
}

/** The file may hold rules that were written by hand, or by the last audit. They stay, and come after any new ones. */
function addRules(path: string, rows: Row[]): void {
  const text = existsSync(path) ? readFileSync(path, "utf8").replace(/^\uFEFF/, "") : "";
  const sourceOf = (line: string): string =>
    line
      .trim()
      .replace(/\s+/g, " ")
      .replace(/ (?:\/|https?:).*/, "");
  const known = new Set(text.split("\n").map(sourceOf));
  const added = rows.map(ruleOf).filter(({ source }) => !known.has(source));
  writeFileSync(path, added.map(({ line }) => line).join("") + text);
}

/** Writes the proposed redirects: as a `_redirects` file or, if the name has a format's extension, as a table. */
export function redirectsFile(file: string, outcome: () => AuditResult<string> | undefined): Extension {
  const rows = (): Row[] | undefined => {
    const result = outcome();
    return result && rowsOf(result);
  };
  if (!["", ".txt"].includes(extname(file).toLowerCase()))
    return { name: "audit-redirects", provides: { tables: { [file]: rows } } };
  return {
    name: "audit-redirects",
    provides: { sideFiles: { [file]: true } },
    setup({ provided, emit }) {
      const path = Object.values(provided("fileNames")).reduce((name, fill) => fill(name), file);
      mkdirSync(dirname(path), { recursive: true });
      // Read now too, so that a folder in its place is refused before the crawl.
      if (existsSync(path)) readFileSync(path);
      return {
        afterCrawl() {
          const found = rows();
          if (!found) return;
          addRules(path, found);
          emit("output", { name: path, state: "written" });
        },
      };
    },
  };
}
