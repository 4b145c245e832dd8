#!/usr/bin/env node
// Pages a second with 1, 2 and 4 workers against many slow hosts, one worker's time against a local crawl's on a fast
// host, and Redis's bytes for each URL. It needs redis-server.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const [HOSTS, PAGES, LATENCY_MS, FAST_PAGES, QUEUED, REDIS_PORT] = [100, 4000, 400, 20_000, 100_000, "8609"];
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const usedBytes = () =>
  Number(/used_memory:(\d+)/.exec(execFileSync("redis-cli", ["-p", REDIS_PORT, "info", "memory"]))[1]);

let [hits, latencyMs, hosts] = [[], LATENCY_MS, HOSTS];
async function answer({ url }, response) {
  const count = Number(/^\/(\d+)\.xml$/.exec(url)?.[1]);
  const entry = (n) =>
    `<url><loc>${origins[n % hosts]}/products/a-name-of-usual-length-${n}</loc><lastmod>2026-01-15</lastmod></url>`;
  if (count)
    return response.end(
      `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${times(count, entry).join("")}</urlset>`,
    );
  if (latencyMs > 0 && url !== "/robots.txt") hits.push(await sleep(latencyMs).then(() => performance.now()));
  response.end();
}
const servers = times(HOSTS, (n) => createServer(answer).listen(0, `127.0.0.${n + 1}`));
await Promise.all(servers.map((server) => once(server, "listening")));
const origins = servers.map((server) => `http://${server.address().address}:${server.address().port}`);

/** With no job, the crawl is a local one. Gives the seconds that it took. */
async function crawl(job, count, workers, ...flags) {
  const shared = job ? ["--redis", `redis://127.0.0.1:${REDIS_PORT}`, "--job", job] : [];
  const args = [`${origins[0]}/${count}.xml`, "--from", "sitemap", ...shared, ...flags];
  const began = performance.now();
  const exits = times(workers, () =>
    once(spawn(process.execPath, ["node_modules/.bin/crawl", ...args], { stdio: "ignore" }), "exit"),
  );
  if ((await Promise.all(exits)).some(([code]) => code !== 0)) throw new Error(`A worker of ${job} failed`);
  return (performance.now() - began) / 1000;
}

const redis = spawn("redis-server", ["--port", REDIS_PORT, "--bind", "127.0.0.1", "--save", ""], { stdio: "ignore" });
try {
  await sleep(500);
  for (const workers of [1, 2, 4]) {
    hits = [];
    await crawl(`speed-${workers}`, PAGES, workers);
    console.log(
      `${workers} workers: ${Math.round((1000 * hits.length) / (hits.at(-1) - hits[0] + LATENCY_MS))} pages a second, ${hits.length} pages`,
    );
  }
  [latencyMs, hosts] = [0, 1];
  const [local, shared] = [await crawl(undefined, FAST_PAGES, 1), await crawl("fast", FAST_PAGES, 1)];
  console.log(`one fast host: ${local.toFixed(1)} s locally, ${shared.toFixed(1)} s with one worker`);
  hosts = HOSTS;
  const before = usedBytes();
  await crawl("size", QUEUED, 1, "--max-pages", "1");
  const seen = Number(
    execFileSync("redis-cli", ["-p", REDIS_PORT, "memory", "usage", "crawl:{size}:seen", "samples", "0"]),
  );
  console.log(
    `bytes a URL: ${Math.round((usedBytes() - before) / QUEUED)} while queued, ${Math.round(seen / QUEUED)} once finished`,
  );
} finally {
  redis.kill();
  for (const server of servers) server.close().closeAllConnections();
}
