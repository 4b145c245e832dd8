// A crawl that kills itself at the nth time it reaches a step. usage: crash.js URL FOLDER [STEP N]
import fs from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { createEngine } from "@crawl/core";
import { exportTo } from "@crawl/exporters";
import { http } from "@crawl/http";
import { store } from "@crawl/store";

const [url, folder, fatalStep, nth] = process.argv.slice(2);
let left = Number(nth);
const reach = (step) => step === fatalStep && --left === 0 && process.kill(process.pid, "SIGKILL");

function watched(target, label, methods) {
  for (const method of methods) {
    const original = target[method].bind(target);
    target[method] = async (...args) => {
      reach(`before ${label} ${method}`);
      const value = await original(...args);
      reach(`after ${label} ${method}`);
      return value;
    };
  }
  return target;
}

watched(fs, "file", ["rename"]);
syncBuiltinESMExports();

const [state, csv] = [store(join(folder, "state")), exportTo(join(folder, "out.csv"))];
function parse(page) {
  reach(new URL(page.url).pathname);
  page.follow(JSON.parse(Buffer.from(page.body)));
  return [{ url: page.url }, { url: `${page.url}?second` }];
}
const { stats } = await createEngine({ handlers: { parse } })
  .use(http())
  .use({ ...state, frontier: async (setup) => watched(await state.frontier(setup), "frontier", ["commit", "close"]) })
  .use({
    ...csv,
    setup: (context) => ({ exporter: watched(csv.setup(context).exporter, "exporter", ["write", "sync", "publish"]) }),
  })
  .use(["out.jsonl", "out.sqlite", "docs/", "runs/{time}.jsonl"].map((name) => exportTo(join(folder, name))))
  .run(url);
console.log(JSON.stringify(stats));
