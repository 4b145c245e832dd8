import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { Plugin } from "@crawl/core";
import { defineAudit, defineSite, type SiteJob, type SiteOptions } from "@crawl/jobs";
import type { CrawlFlags } from "../flags/groups.ts";
import type { SaveFlags } from "../flags/plugins.ts";
import { type LoadedPlugin, loadPlugins } from "../input/plugin-files.ts";
import { crawlOptions } from "../settings.ts";
import { sideFilesOf } from "../side-files.ts";
import { usageError } from "../usage-error.ts";
import { Secrets } from "./secrets.ts";
import { Code, sourceText } from "./source-text.ts";

const HEADING = "// A job for Crawl. Run it with: crawl run";

function checkTarget(file: string): void {
  if (!/\.m?[jt]s$/.test(file))
    throw usageError(`--save-job writes code, so its name must end in .ts or .js, not ${file}.`);
  if (existsSync(file) && !readFileSync(file, "utf8").startsWith(HEADING))
    throw usageError(`${file} exists, and is not a saved job. Give --save-job another name.`);
}

/** How the job's file imports a plugin, and names it in its list. */
function pluginCode({ specifier, isFunction }: LoadedPlugin, index: number, file: string): { line: string; use: Code } {
  const path = isAbsolute(specifier) && relative(dirname(resolve(file)), specifier).replaceAll(sep, "/");
  const from = path ? (path.startsWith("../") ? path : `./${path}`) : specifier;
  const name = `plugin${index + 1}`;
  return { line: `import ${name} from ${JSON.stringify(from)};`, use: new Code(isFunction ? `await ${name}()` : name) };
}

/** Writes a command's flags as a file that `crawl run` runs. `own` are the options that only this kind of job has. */
export async function saveJob(
  define: "defineSite" | "defineAudit",
  own: object,
  flags: CrawlFlags & SaveFlags,
): Promise<number> {
  const file = flags.saveJob as string;
  checkTarget(file);
  const options = { ...own, ...crawlOptions(flags) };
  const loaded = await loadPlugins(flags.plugin);
  await check(
    define,
    options,
    loaded.flatMap(({ plugins }) => plugins),
  );
  const secrets = new Secrets();
  const imported = loaded.map((plugin, index) => pluginCode(plugin, index, file));
  const sideFiles = sideFilesOf(flags);
  const plugins = [
    ...imported.map(({ use }) => use),
    ...sideFiles.map(({ writer, file: name }) => new Code(`${writer}(${JSON.stringify(name)})`)),
  ];
  const body = sourceText({ ...secrets.hide(options), plugins: plugins.length > 0 ? plugins : undefined });
  const needed = Array.from(secrets.needed, ([name, purpose]) => `Set ${name} in the environment to ${purpose}.`);
  const lines = [
    `${HEADING} ${JSON.stringify(file).slice(1, -1)}`,
    ...needed.map((line) => `// ${line.replace(/\s/g, " ")}`),
    `import { ${define}${needed.length > 0 ? ", secret" : ""} } from "@crawl/jobs";`,
    ...(sideFiles.length > 0
      ? [
          `import { ${sideFiles
            .map(({ writer }) => writer)
            .sort()
            .join(", ")} } from "@crawl/report";`,
        ]
      : []),
    ...imported.map(({ line }) => line),
    "",
    `export default ${define}(${body});`,
  ];
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${lines.join("\n")}\n`);
  if (!flags.quiet) process.stderr.write([`Wrote ${file}. Run it with: crawl run ${file}`, ...needed, ""].join("\n"));
  return 0;
}

/**
 * Starts the job and stops it before anything is fetched or written, so that a bad address, selector or output is
 * reported now.
 */
async function check(define: "defineSite" | "defineAudit", options: SiteOptions, plugins: Plugin[]): Promise<void> {
  const isChecked = new Error("checked");
  // A run opens its frontier after it has built and checked its plugins, so a frontier that fails stops it at the right
  // point.
  const stop: Plugin = { name: "store", frontier: () => Promise.reject(isChecked) };
  const urlsFile = options.urlsFile === "-" ? { urlsFile: undefined, urls: "example.com" } : {};
  const dry = {
    ...options,
    ...urlsFile,
    redis: undefined,
    login: undefined,
    handleSignals: false,
    plugins: [...plugins, stop],
  };
  await ((define === "defineSite" ? defineSite : defineAudit) as (options: object) => SiteJob)(dry)
    .start()
    .catch((error: unknown) => error === isChecked || Promise.reject(error));
}
