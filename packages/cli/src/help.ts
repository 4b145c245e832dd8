import type { Command } from "commander";

const JOBS = `
Products, no selectors  crawl shop.example --extract product -o products.csv
Find selectors          crawl suggest shop.example/p/1 --example price=24.50
Try them on one page    crawl get shop.example/p/1 --field price=.price::number
Rows from every page    crawl shop.example --each li --field name=h2 -o rows.csv
Only the listed pages   crawl --urls list.txt --only -o pages.csv
What changed overnight  crawl shop.example --state state --incremental
A Markdown file a page  crawl docs.example --documents -o docs/
Chunks for search       crawl docs.example --chunks 1500 -o docs.sqlite
Search them             crawl search docs.sqlite how do I install it
Tools for an agent      crawl mcp --index docs.sqlite
Archive and mirror      crawl example.com --warc site.warc.gz --mirror copy
Pages built by scripts  crawl app.example --render-auto -o pages.csv
Broken links            crawl audit example.com --report audit.html
Save a job as code      crawl example.com -o pages.csv --save-job job.ts
Run it, with a plugin   crawl run job.ts --plugin ./mine.ts
`;

/** What `-h` prints. It must fit a terminal of 80 columns and 24 lines, with the next prompt. */
const SHORT_HELP = `Usage: crawl [command] <url...> [options]

Turn a site into data. Without -o, items go to stdout as JSON Lines.
${JOBS}
crawl --help lists every command and flag; crawl COMMAND --help, one command's.
`;

const ENDING = `
Examples:${JOBS}
Exit codes: 0 done or stopped at a limit, 1 failed, 2 bad usage, 3 an audit
found errors, 4 held by a check, 130 or 143 paused by a signal.
`;

/** A command's groups of flags, without its usage line and its `--help`. */
const flagGroupsOf = (help: string): string =>
  help.replace(/^[\s\S]*?\n(?=Items:)/, "").replace(/\n+Options:\n.*\n/, "\n");

/** Makes `-h` print one screen of examples, and `--help` everything, for the program and for its default command. */
export function addHelp(program: Command, site: Command): void {
  const programHelp = program.helpInformation.bind(program);
  const siteHelp = site.helpInformation.bind(site);
  const wantsShort = (): boolean => program.args.includes("-h") && !program.args.includes("--help");
  program.helpOption("-h, --help", "-h shows examples; --help, every flag");
  // With "[options]" in each usage, the column of commands is too wide for the descriptions to wrap.
  program.configureHelp({
    subcommandTerm: (command) => `${command.name()} ${command.usage().replace("[options]", "").trim()}`,
  });
  site.helpInformation = (context) => (wantsShort() ? SHORT_HELP : siteHelp(context) + ENDING);
  // Most people never name the default command, so its flags belong in the program's own help.
  program.helpInformation = (context) =>
    wantsShort() ? SHORT_HELP : `${programHelp(context)}\n${flagGroupsOf(siteHelp(context))}${ENDING}`;
}
