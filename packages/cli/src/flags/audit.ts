import { type Command, InvalidArgumentError, Option } from "commander";
import { many, pattern, text } from "./values.ts";

export interface AuditFlags {
  external: boolean;
  baseUrl?: string;
  allow?: RegExp[];
  deny?: RegExp[];
  domain?: string[];
  failOn: "error" | "warning" | "never";
  ignore?: { rule: string; url?: RegExp }[];
  baseline?: string;
  before?: string;
  redirects?: string;
  pages?: string;
  links?: string;
}

function ignored(value: string): { rule: string; url?: RegExp } {
  const [, rule, url] = /^\s*([^=\s]+)\s*(?:=(.+))?$/s.exec(value) ?? [];
  if (!rule) throw new InvalidArgumentError("Write it as RULE or RULE=REGEXP.");
  return { rule: rule.toLowerCase(), url: url === undefined ? undefined : pattern(url) };
}

export const auditFlags = (command: Command): Command =>
  command
    .optionsGroup("What is checked:")
    .option("--no-external", "leave other hosts alone")
    .option("--base-url <url>", "where a folder's site will live (default: https://site.invalid/)")
    .option(
      "--allow <regexp>",
      "crawl only pages that match, and only check links to others; repeatable",
      many(pattern),
    )
    .option("--deny <regexp>", "neither crawl nor check URLs that match; repeatable", many(pattern))
    .option("--domain <name>", "also crawl this domain and its subdomains; repeatable", many(text))
    .optionsGroup("Findings:")
    .addOption(
      new Option("--fail-on <severity>", "exit 3 if a finding is this severe")
        .choices(["error", "warning", "never"])
        .default("error"),
    )
    .option(
      "--ignore <rule[=regexp]>",
      "leave out a rule, or its findings whose URL matches; repeatable",
      many(ignored),
    )
    .option("--baseline <file>", "an earlier run's findings; only new ones fail")
    .option(
      "--before <file>",
      "find what a move has broken, from an earlier --pages file, a sitemap, a WARC or a list of URLs",
    )
    .option("--redirects <file>", "with --before: write redirects for the lost pages, as a _redirects file or a CSV")
    .option("--pages <file>", "write each of the site's URLs with its status, facts, inlinks and clicks")
    .option("--links <file>", "write each reference with its text, kind and status");

/** Flags that an audit refuses. It still parses them, to explain why, but hides them from its help. */
const REFUSED = ["--incremental", "--redis", "--job", "--max-items", "--canonical-only", "--skip-noindex"];

const REWORDED: Record<string, string> = {
  "--output": "findings, in the format of the extension; repeatable (default: a summary on a terminal, or JSON Lines)",
  "--report": "write a page to search, sort and work through the findings in",
  "--max-failure-rate": "exit 1 if more than this share of at least 20 URLs fail (default: never)",
  "--max-age": "with --state: how long other hosts' good answers are remembered (default: 7d)",
  "--no-robots": "ignore robots.txt",
};

const EXAMPLES = `
Examples:
  crawl audit example.com --report audit.html
  crawl audit dist --base-url https://example.com/ --no-external --baseline known.jsonl
  crawl audit new.example.com --before old-pages.csv --redirects _redirects

Exit codes: 0 passed, 3 findings, 1 the site could not be read, 2 bad usage, 130 or 143 paused by a signal.`;

/** Fits the help of the shared flags to an audit. It goes after their groups. */
export function auditHelp(command: Command): Command {
  for (const option of command.options) {
    const { long = "" } = option;
    option.description = REWORDED[long] ?? option.description;
    if (REFUSED.includes(long)) option.hideHelp();
  }
  return command.addHelpText("after", EXAMPLES);
}
