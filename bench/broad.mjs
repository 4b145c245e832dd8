#!/usr/bin/env node
// A broad crawl with --state, under `ulimit -n 1024`: on each host, robots.txt, a page that sets cookies and a page that
// needs them. It needs GNU time.
// usage, from the project's root, after a build: bench/broad.mjs [HOSTS...]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";

const SPIDER = join(import.meta.dirname, "broad-spider.mjs");
let proxied = 0;

/** It answers for any host, and so can stand for a proxy too. */
function answer({ url, headers: { host, cookie } }, response) {
  if (url.startsWith("http:")) proxied++;
  if (url.endsWith("/robots.txt")) response.end("User-agent: *\nDisallow: /private\n");
  else if (url.endsWith("/inside")) response.writeHead(cookie === `sid=${host}; seen=1` ? 200 : 403).end();
  else response.setHeader("set-cookie", [`sid=${host}; HttpOnly`, "seen=1; Max-Age=86400"]).end("<h1>Shop</h1>");
}

async function measure(hosts, port, byProxy) {
  const dir = mkdtempSync(join(tmpdir(), "crawl-broad-"));
  const [state, items, usage] = ["state", "items.jsonl", "usage"].map((name) => join(dir, name));
  const flags = ["-a", `hosts=${hosts}`, "-a", `port=${port}`, "--state", state, "-o", items, "--quiet"];
  if (byProxy) flags.push("--proxy", `http://127.0.0.1:${port}`);
  const command = [process.execPath, "node_modules/.bin/crawl", "run", SPIDER, ...flags];
  const timed = ["/usr/bin/time", "-o", usage, "-f", "%e %U %S %M", ...command];
  proxied = 0;
  try {
    await once(spawn("sh", ["-c", 'ulimit -n 1024; exec "$0" "$@"', ...timed], { stdio: "inherit" }), "exit");
    const pages = readFileSync(items, "utf8").split("\n").length - 1;
    if (pages !== 2 * hosts) throw new Error(`Only ${pages} of ${2 * hosts} pages were fetched.`);
    const [wall, user, system, kB] = readFileSync(usage, "utf8").split(" ").map(Number);
    const figures = `wall ${wall} s, cpu ${(user + system).toFixed(1)} s, peak ${Math.round(kB / 1024)} MB`;
    console.log(`${hosts} hosts, ${proxied > 0 ? "by proxy" : "direct"}: ${figures}`);
  } finally {
    rmSync(dir, { recursive: true });
  }
}

const server = createServer({ keepAliveTimeout: 60_000 }, answer).listen(0, "127.0.0.1");
await once(server, "listening");
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [3000, 30_000];
for (const hosts of sizes) for (const byProxy of [false, true]) await measure(hosts, server.address().port, byProxy);
server.close();
