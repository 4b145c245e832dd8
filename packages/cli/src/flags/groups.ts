import { type Command, Option } from "commander";
import { usageError } from "../usage-error.ts";
import type { ArchiveFlags } from "./archive.ts";
import type { FileFlags } from "./files.ts";
import type { GuardFlags, IndexFlags } from "./guards.ts";
import type { MarkupFlags } from "./items.ts";
import type { LoginFlags } from "./login.ts";
import type { NightFlags } from "./nights.ts";
import type { PluginFlags } from "./plugins.ts";
import type { RenderFlags } from "./render.ts";
import { atLeast, duration, fraction, header, many, pattern, size, text } from "./values.ts";

export interface RequestFlags {
  userAgent?: string;
  header?: [string, string][];
  proxy?: string[];
  timeout?: number;
  retries?: number;
  maxRedirects?: number;
  maxBytes?: number;
  cookies?: string | false;
  cache?: string;
  http2?: boolean;
  insecure?: boolean;
  allowPrivate?: boolean;
}

export const requestFlags = (command: Command): Command =>
  command
    .optionsGroup("Requests:")
    .option("--user-agent <text>", "the User-Agent header (default: crawl/VERSION)")
    .option(
      "-H, --header <name: value>",
      "send this header; credentials go only to the start URLs' origins; repeatable",
      many(header),
    )
    .option(
      "--proxy <url>",
      "use this proxy; repeat it to use several in turn (default: http_proxy and https_proxy)",
      many(text),
    )
    .option("--timeout <duration>", "the time allowed for a page's whole download (default: 30s)", duration)
    .option("--retries <n>", "further tries after a network error or a status such as 503 (default: 2)", atLeast(0))
    .option("--max-redirects <n>", "the most redirects from one URL (default: 20)", atLeast(0))
    .option("--max-bytes <size>", "the largest page, after decompression (default: 32MiB)", size)
    .option("--cookies <file>", "begin with the cookies of a cookies.txt, as curl and browsers' extensions write it")
    .option("--no-cookies", "neither keep nor send cookies")
    .option("--cache <dir>", "keep responses here, and replay them in later runs")
    .option("--http2", "use HTTP/2 where a server offers it")
    .option("--insecure", "do not verify TLS certificates")
    .option("--allow-private", "let a crawl that starts on the internet connect to private addresses");

export interface PaceFlags {
  concurrency?: number;
  perHost?: number;
  delay?: number;
  autoThrottle?: boolean;
  robots: boolean;
  productToken?: string;
}

export const paceFlags = (command: Command): Command =>
  command
    .optionsGroup("Politeness:")
    .option("--concurrency <n>", "requests at once (default: 32)", atLeast(1))
    .option("--per-host <n>", "requests at once to one host (default: 4)", atLeast(1))
    .option("--delay <duration>", "the time between the starts of requests to a host, such as 200ms", duration)
    .option("--auto-throttle", "adapt each host's delay to its latency and errors")
    .option("--no-robots", "ignore robots.txt and nofollow")
    .option("--product-token <name>", "the crawler's name in robots.txt (default: crawl)");

export interface LimitFlags {
  depth?: number;
  maxPages?: number;
  maxItems?: number;
  maxTime?: number;
  maxFailures?: number;
  maxOutage?: number;
}

export const limitFlags = (command: Command): Command =>
  command
    .optionsGroup("Limits:")
    .option("--depth <n>", "follow links at most this far from a start page or a listed page", atLeast(0))
    .option("--max-pages <n>", "stop after this many URLs, failed ones included", atLeast(1))
    .option("--max-items <n>", "stop after this many items", atLeast(1))
    .option("--max-time <duration>", "stop this run after this long", duration)
    .option("--max-failures <n>", "stop this run after this many failed URLs", atLeast(1))
    .option("--max-outage <duration>", "wait this long for a host that has stopped answering (default: 5m)", duration);

export interface SitemapFlags {
  since?: string;
  alternates?: boolean;
  sitemapFollow?: RegExp[];
}

export const sitemapFlags = (command: Command): Command =>
  command
    .optionsGroup("Sitemaps:")
    .option("--since <date>", "leave out entries modified before this date; undated ones are kept")
    .option("--alternates", "include each entry's hreflang alternates")
    .option("--sitemap-follow <regexp>", "read only these children of an index; repeatable", many(pattern));

export interface ScopeFlags {
  urls?: string;
  only?: boolean;
  baseUrl?: string;
  from: "both" | "sitemap" | "links";
  allow?: RegExp[];
  deny?: RegExp[];
  keep?: RegExp[];
  domain?: string[];
  threads?: number;
}

/** `--only` implies its two values, but commander lets a value that was typed override them. */
function checkOnly(command: Command): void {
  const { only, from, depth } = command.opts<ScopeFlags & LimitFlags>();
  if (!only || (from === "links" && depth === 0)) return;
  const other = from === "links" ? `--depth ${depth}` : `--from ${from}`;
  throw usageError(`--only fetches just the pages that you name, so it cannot go with ${other}. Leave one out.`);
}

export const scopeFlags = (command: Command): Command =>
  command
    .optionsGroup("Which pages:")
    .option("--urls <file>", "start URLs, one a line, in a table's column, or as JSON Lines with a url; - for stdin")
    .addOption(
      new Option("--only", "fetch just the start URLs; short for --from links --depth 0").implies({
        from: "links",
        depth: 0,
      }),
    )
    .hook("preAction", checkOnly)
    .option("--base-url <url>", "where a folder's site lives (default: https://site.invalid/)")
    .addOption(
      new Option("--from <source>", "where pages are found").choices(["both", "sitemap", "links"]).default("both"),
    )
    .option("--allow <regexp>", "fetch only URLs that match, start URLs aside; repeatable", many(pattern))
    .option("--deny <regexp>", "do not fetch URLs that match, start URLs aside; repeatable", many(pattern))
    .option("--keep <regexp>", "only fetched URLs that match give items; repeatable", many(pattern))
    .option("--domain <name>", "also crawl this domain and its subdomains; repeatable", many(text))
    .option(
      "--threads <n>",
      "extra threads for reading pages (default: up to 3, as cores and work call for)",
      atLeast(0),
    );

export interface OutputFlags {
  output?: string[];
  indent?: number;
  delimiter?: string;
  bom?: boolean;
  escapeFormulas: boolean;
  stats?: string;
  skipped?: string;
  failed?: string;
  report?: string;
  quiet?: boolean;
  verbose?: boolean;
  maxFailureRate?: number;
}

export const outputFlags = (command: Command): Command =>
  command
    .optionsGroup("Output:")
    .option(
      "-o, --output <file>",
      ".jsonl, .json, .csv, .tsv, .xml (each also .gz), .sqlite, .parquet, .md, llms.txt, or DIR/ for a Markdown file a page; {time} in a name gives each run its own; repeatable (default: JSON Lines on stdout)",
      many(text),
    )
    .option("--indent <n>", "spaces for each level of a .json file", atLeast(0))
    .option("--delimiter <text>", "the text between the cells of a .csv file")
    .option("--bom", "start a .csv file with the byte order mark that Excel needs")
    .option("--no-escape-formulas", "do not put ' before cells that a spreadsheet would run")
    .option("--stats <file>", "write the result as JSON")
    .option("--skipped <file>", "write each skipped or failed URL and its reason, as JSON Lines")
    .option("--failed <file>", "write the failed URLs as JSON Lines, which --urls can try again")
    .option("--report <file.html>", "write a page with charts, broken links, redirects and sitemap problems")
    .addOption(new Option("-q, --quiet", "print only errors").conflicts("verbose"))
    .option("-v, --verbose", "print a line for each response and each skipped URL")
    .option(
      "--max-failure-rate <rate>",
      "exit 1 if more than this share of at least 20 URLs fail (default: 0.5)",
      fraction,
    );

export interface StateFlags {
  state?: string;
  incremental?: boolean;
  maxAge?: number;
  redis?: string;
  job?: string;
}

export const stateFlags = (command: Command): Command =>
  command
    .optionsGroup("State:")
    .option("--state <dir>", "keep the crawl here, so that the same command resumes it after any stop")
    .option("--incremental", "with --state: give only items that are new, changed or gone since the last run")
    .option("--max-age <duration>", "ask about a page after this long, whatever its lastmod (default: 7d)", duration)
    .addOption(
      new Option("--redis <url>", "share the crawl with every worker that runs the same command").conflicts([
        "state",
        "incremental",
        "report",
      ]),
    )
    .option("--job <name>", "the shared crawl's name; take a new one to crawl again");

export type CrawlFlags = ArchiveFlags &
  GuardFlags &
  IndexFlags &
  FileFlags &
  LoginFlags &
  MarkupFlags &
  NightFlags &
  PluginFlags &
  RenderFlags &
  StateFlags &
  RequestFlags &
  PaceFlags &
  LimitFlags &
  OutputFlags;
