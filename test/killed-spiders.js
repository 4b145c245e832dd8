// Incremental spiders whose process dies at a chosen step. A test imports them for the runs that are not killed, which
// saves starting Node, and runs this file for those that are: `node killed-spiders.js NAME URL FOLDER STEP`.
import { exportTo } from "@crawl/exporters";
import { defineSpider } from "@crawl/spider";

const QUIET = { logger: { debug() {}, info() {}, warn() {} }, handleSignals: false };

/** Its `reach` kills the process if it is given `dieAt`. */
function killerAt(dieAt) {
  const reach = (step) => void (step === dieAt && process.kill(process.pid, "SIGKILL"));
  const hooks = {
    name: "killer",
    exporter: { write() {}, publish() {}, close: () => reach("after the state is cleared") },
    afterCrawl: () => reach("after the rename"),
  };
  return { reach, hooks };
}

/** Follows links, eight pages a run, into a file named by the time. */
export function limited(url, folder, dieAt) {
  const { reach, hooks } = killerAt(dieAt);
  let pages = 0;
  const killer = {
    ...hooks,
    on: { close: () => reach("after the last commit") },
    extract: (_page, _harvest, { commit }) => ++pages === 3 && commit().then(() => reach("midway")),
  };
  return defineSpider({
    ...QUIET,
    startUrls: [url],
    rules: [{ handler: "parse", follow: true }],
    handlers: { parse: (page) => ({ url: page.url }) },
    stateDir: `${folder}/state`,
    incremental: true,
    maxPages: 8,
    plugins: [exportTo(`${folder}/out/{time}.jsonl`), killer],
  }).start();
}

/** Reads one page of JSON rows, keyed by `id`. */
export function keyed(url, folder, dieAt) {
  const { reach, hooks } = killerAt(dieAt);
  let changes = 0;
  const killer = { ...hooks, on: { change: () => ++changes === 2500 && reach("while the rows are updated") } };
  return defineSpider({
    ...QUIET,
    startUrls: [url],
    handlers: { parse: (page) => page.json() },
    obeyRobots: false,
    collect: false,
    checks: true,
    stateDir: `${folder}/state`,
    incremental: { key: "id" },
    output: `${folder}/feed.jsonl`,
    plugins: [killer],
  }).start();
}

const [script, name, ...args] = process.argv.slice(1);
if (script.endsWith("killed-spiders.js")) await { limited, keyed }[name](...args);
