#!/usr/bin/env node
// A broad crawl with state: on each host, robots.txt, a page that sets cookies and a page that needs them.
// usage, from the project's root, after a build: bench/broad.mjs [HOSTS...]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { job: { type: "string" } } });

/** Every name resolves to loopback, and all end in the same two labels, as those under co.uk do. */
async function crawl({ hosts, port, proxy, stateDir }) {
  const { defineSpider } = await import("@crawl/spider");
  const { stats } = await defineSpider({
    startUrls: Array.from({ length: hosts }, (_, n) => `http://shop${n}.co.test:${port}/`),
    lookup: (_name, _options, answer) => answer(null, "127.0.0.1", 4),
    proxy: proxy && `http://127.0.0.1:${port}`,
    stateDir,
    collect: false,
    logger: { debug() {}, info() {}, warn: console.error },
    handlers: {
      parse(page) {
        if (page.request.depth === 0) page.follow("/inside");
        return { url: page.url };
      },
    },
  }).start();
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const figures = `wall ${process.uptime().toFixed(1)} s, cpu ${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s`;
  console.log(`${hosts} hosts, ${proxy ? "by proxy" : "direct"}: ${figures}, peak ${Math.round(maxRSS / 1024)} MB`);
  if (stats.items !== 2 * hosts) throw new Error(`Only ${stats.items} of ${2 * hosts} pages were fetched.`);
}

/** It answers for any host, and so can stand for a proxy too. */
function answer({ url, headers: { host, cookie } }, response) {
  if (url.endsWith("/robots.txt")) response.end("User-agent: *\nDisallow: /private\n");
  else if (url.endsWith("/inside")) response.writeHead(cookie === `sid=${host}; seen=1` ? 200 : 403).end();
  else response.setHeader("set-cookie", [`sid=${host}; HttpOnly`, "seen=1; Max-Age=86400"]).end("<h1>Shop</h1>");
}

async function compare(sizes) {
  const server = createServer({ keepAliveTimeout: 60_000 }, answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  for (const hosts of sizes) {
    for (const proxy of [false, true]) {
      const stateDir = mkdtempSync(join(tmpdir(), "crawl-broad-"));
      const job = JSON.stringify({ hosts, port: server.address().port, proxy, stateDir });
      const args = ["-c", 'ulimit -n 1024; exec "$0" "$@"', process.execPath, import.meta.filename, "--job", job];
      const [code] = await once(spawn("sh", args, { stdio: "inherit" }), "exit");
      if (code !== 0) process.exitCode = 1;
      rmSync(stateDir, { recursive: true });
    }
  }
  server.close();
}

if (values.job) await crawl(JSON.parse(values.job));
else await compare(positionals.length > 0 ? positionals.map(Number) : [3000, 30_000]);
