import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { archiveFlags, replayFlags } from "./flags/archive.ts";
import { auditFlags, auditHelp } from "./flags/audit.ts";
import { fileFlags } from "./flags/files.ts";
import { getOutputFlags } from "./flags/get.ts";
import {
  limitFlags,
  outputFlags,
  paceFlags,
  requestFlags,
  scopeFlags,
  sitemapFlags,
  stateFlags,
} from "./flags/groups.ts";
import { guardFlags, indexFlags } from "./flags/guards.ts";
import { itemFlags, markupFlags } from "./flags/items.ts";
import { linkFlags } from "./flags/links.ts";
import { loginFlags } from "./flags/login.ts";
import { mcpFlags } from "./flags/mcp.ts";
import { nightFlags } from "./flags/nights.ts";
import { pluginFlags, saveFlags } from "./flags/plugins.ts";
import { renderFlags } from "./flags/render.ts";
import { runFlags } from "./flags/run.ts";
import { searchFlags } from "./flags/search.ts";
import { suggestFlags } from "./flags/suggest.ts";
import { addHelp } from "./help.ts";

type Action = (...args: never[]) => Promise<number>;

/** The commands and their flags. Each command's code is loaded only when it runs, which keeps `--help` quick. */
export function createProgram(): Command {
  const program = new Command("crawl").description("Turn a site into data.").version(manifest.version).exitOverride();
  function add(
    usage: string,
    description: string,
    groups: ((command: Command) => Command)[],
    load: () => Promise<Action>,
  ): void {
    const command = program.command(usage, { isDefault: usage.startsWith("site ") }).description(description);
    for (const group of groups) group(command);
    command.action(async (...args) => {
      process.exitCode = await (await load())(...(args as never[]));
    });
  }
  // The help shows the groups in the order of these lists.
  const crawlFlags = [guardFlags, indexFlags, limitFlags, outputFlags, archiveFlags, stateFlags];
  const fetchFlags = [paceFlags, requestFlags, loginFlags, renderFlags, pluginFlags];
  const listFlags = (command: Command): Command =>
    command
      .option("--json", "print whole entries as JSON Lines")
      .option("--base <url>", "the address that a file's relative URLs are resolved against");
  const baseFlag = (command: Command): Command =>
    command.option("--base <url>", "the address that a file was saved from");
  const tokenFlag = (command: Command): Command =>
    command.option("--product-token <name>", "the crawler's name", "crawl");

  add(
    "site [url...]",
    "crawl a site, or a folder of pages, from its sitemaps and links (the default)",
    [itemFlags, scopeFlags, sitemapFlags, ...crawlFlags, nightFlags, fileFlags, ...fetchFlags, saveFlags],
    async () => (await import("./commands/site.ts")).site,
  );
  add(
    "run <spider>",
    "run a file's default-exported spider, or a job that --save-job wrote",
    [runFlags, itemFlags, ...crawlFlags, nightFlags, fileFlags, ...fetchFlags],
    async () => (await import("./commands/run.ts")).run,
  );
  add(
    "audit <url-or-folder>",
    "check a site's links, assets and fragments, and its basics for search",
    [auditFlags, ...crawlFlags, ...fetchFlags, saveFlags, auditHelp],
    async () => (await import("./commands/audit.ts")).audit,
  );
  add(
    "sitemap <url-or-file>",
    "list the pages in a site's sitemaps",
    [listFlags, sitemapFlags, requestFlags],
    async () => (await import("./commands/sitemap.ts")).sitemap,
  );
  add(
    "links <url-or-file>",
    "list one page's links",
    [linkFlags, requestFlags],
    async () => (await import("./commands/links.ts")).links,
  );
  add(
    "get <url-or-file...>",
    "print the items or the text of a few pages or documents",
    [baseFlag, itemFlags, getOutputFlags, archiveFlags, ...fetchFlags],
    async () => (await import("./commands/get.ts")).get,
  );
  add(
    "suggest <url-or-file...>",
    "find selectors for a page's records, or for values that you can see on it",
    [suggestFlags, baseFlag, markupFlags, replayFlags, ...fetchFlags],
    async () => (await import("./commands/suggest.ts")).suggest,
  );
  add(
    "search <file.sqlite> <words...>",
    "rank a crawl's pages or chunks for a question in plain words",
    [searchFlags],
    async () => (await import("./commands/search.ts")).search,
  );
  add(
    "mcp",
    "give an agent tools to read, list, extract, crawl and search, over stdio",
    [requestFlags, mcpFlags, paceFlags, markupFlags, renderFlags, pluginFlags],
    async () => (await import("./commands/mcp.ts")).mcp,
  );
  add(
    "robots <url>",
    "tell whether robots.txt allows a URL, and which line decides",
    [tokenFlag, requestFlags],
    async () => (await import("./commands/robots.ts")).robots,
  );
  addHelp(program, program.commands[0] as Command);
  return program.usage("[command] <url...> [options]");
}
