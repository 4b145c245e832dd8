import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { audit } from "@crawl/audit";
import { defineSpider } from "@crawl/spider";
import { crawl } from "./command.ts";
import { recordingLogger, scratch, serve, toArray } from "./support.ts";

/** A page that breaks no rule by itself. */
export const sound = (name, body = "", head = "") =>
  `<!doctype html><html lang="en"><title>${name}</title><meta name="description" content="About ${name}">${head}<h1>${name}</h1>${body}`;
export const links = (...hrefs) => hrefs.map((href) => `<a href="${href}">to ${href}</a>`).join("");
export const typed = (type, body = "x") => ({ headers: { "content-type": type }, body });

/** A new folder with these files, by path. */
export function folderOf(files) {
  const dir = scratch("site");
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

/** Audits a site. `found(...rules)` and `errors` list findings as "rule /path", and `row(path)` is a page's row. */
export async function audited(url, options = {}, { plugins = [], ...spider } = {}) {
  const run = {};
  async function onResult({ passed, notes, findings, pages, links }) {
    Object.assign(run, {
      passed,
      notes,
      findings: [...findings()],
      pages: [...pages()],
      links: await toArray(links()),
    });
  }
  const { items } = await defineSpider({
    startUrls: [url],
    discoverSitemaps: true,
    guards: true,
    retryDelayMs: 1,
    logger: recordingLogger(),
    ...spider,
    plugins: [...plugins, audit({ ...options, onResult })],
  }).start();
  const list = (test) =>
    run.findings.filter(test).map(({ rule, url }) => `${rule} ${url.replace(/^https?:\/\/[^/]*(?=\/)/, "")}`);
  return {
    ...run,
    items: [...items],
    errors: list(({ severity }) => severity === "error"),
    found: (...rules) => list(({ rule }) => rules.length === 0 || rules.includes(rule)),
    row: (path) => run.pages.find((page) => page.url === new URL(path, url).href),
  };
}

/** Serves fixed routes, and runs the command again and again until it ends, with a kill -9 after each 90 requests. */
export async function killing(routes, argsOf) {
  let [running, left] = [undefined, Infinity];
  const site = await serve({
    async "*"({ url }) {
      if (--left === 0) running.child.kill("SIGKILL");
      await setTimeout(10);
      return routes[url] ?? { status: 404 };
    },
  });
  for (let kills = 0; kills < 30; kills++) {
    left = 90;
    running = crawl(...argsOf(site.origin));
    const { code } = await running;
    left = Infinity;
    if (code !== null) return { site, code, kills };
  }
  throw new Error("The crawl made no headway between kills");
}
