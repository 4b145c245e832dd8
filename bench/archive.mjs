#!/usr/bin/env node
// What a WARC, a replay and a mirror cost, beside a plain crawl and wget. Medians of ROUNDS.
// usage, from the project's root, after setup.sh: archive.mjs [ROUNDS=3] [PORT=8600, as given to make-sites.mjs]
import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { dir } from "./jobs.mjs";

const [rounds, port] = [Number(process.argv[2] ?? 3), Number(process.argv[3] ?? 8600)];
const work = join(dir, "archive");
const [SHOP, DOCS] = [`http://127.0.0.1:${port}`, `http://127.0.0.1:${port + 1}/v0/index.html`];
const CRAWL = ["node", resolve("packages/cli/bin/crawl.js"), "--per-host", "32", "-o", "items.jsonl"];
const FIELDS = ["title=h1::text", "sku=.sku::text", "price=.price::text"].flatMap((field) => ["--field", field]);
const shop = [...CRAWL, `${SHOP}/sitemap.xml`, "--from", "sitemap", ...FIELDS];
const WGET = ["wget", "--quiet", "--no-config", "--no-proxy"];

const items = () => readFileSync(join(work, "items.jsonl"), "utf8").split("\n").length - 1;
const pagesIn = (folder) => () =>
  readdirSync(join(work, folder), { recursive: true }).filter((name) => name.endsWith(".html")).length;

/** Each has its command, and a way to count the pages that it gave. */
const JOBS = {
  "shop: crawl": [shop, items],
  "shop: crawl --warc": [[...shop, "--warc", "crawl.warc.gz"], items],
  "shop: wget --warc-file": [[...WGET, "--warc-file", "wget", "-i", "urls.txt", "-O", "/dev/null"]],
  "shop: crawl --replay": [[...shop, "--replay", "crawl.warc.gz"], items],
  "shop: crawl --replay of wget's": [[...CRAWL, ...FIELDS, "--replay", "wget.warc.gz"], items],
  "docs: crawl --mirror": [[...CRAWL, DOCS, "--from", "links", "--mirror", "crawl"], pagesIn("crawl")],
  "docs: wget -mpk": [[...WGET, "-mpk", "-P", "wget", DOCS], pagesIn("wget")],
};

function measure([command, count]) {
  const { status, stderr } = spawnSync("/usr/bin/time", ["-f", "%e %U %S %M", ...command], {
    cwd: work,
    encoding: "utf8",
  });
  // wget exits with 8 if any link is broken.
  if (status !== 0 && status !== 8) throw new Error(stderr);
  const [wall, user, system, kB] = stderr.trim().split("\n").at(-1).split(" ").map(Number);
  return { "wall s": wall, "cpu s": Number((user + system).toFixed(1)), MB: Math.round(kB / 1024), pages: count?.() };
}

function round() {
  rmSync(work, { recursive: true, force: true });
  mkdirSync(work);
  writeFileSync(join(work, "urls.txt"), Array.from({ length: 10_000 }, (_, id) => `${SHOP}/p/${id}.html\n`).join(""));
  return Object.values(JOBS).map(measure);
}

const nginx = spawn("nginx", ["-p", join(dir, "sites"), "-c", "nginx.conf"], { stdio: "inherit" });
try {
  await sleep(500);
  const results = Array.from({ length: rounds }, round);
  const median = (job, key) => results.map((each) => each[job][key]).sort((a, b) => a - b)[rounds >> 1];
  const row = (job) => Object.fromEntries(Object.keys(results[0][job]).map((key) => [key, median(job, key)]));
  console.table(Object.fromEntries(Object.keys(JOBS).map((name, job) => [name, row(job)])));
} finally {
  nginx.kill();
}
