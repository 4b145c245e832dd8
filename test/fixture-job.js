// The Redis job that is kept in fixtures/. To add a new format's: node test/fixture-job.js test/fixtures/redis-N REDIS_URL
import { fork } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createEngine, limits, politeness } from "@crawl/core";
import { exportTo } from "@crawl/exporters";
import { http } from "@crawl/http";
import { redis } from "@crawl/redis";
import { Redis } from "ioredis";

const LINKS = {
  "/": ["/done", "/in-flight", "/ticketed", "/queued"],
  "/done": ["/", { url: "/set-aside", depth: 3 }],
  "/queued": ["/done", "/later"],
};

/** Gives the result, and the requests that were sent. */
export async function crawlJob(folder, url, onRequest = () => {}) {
  const sent = [];
  async function fetch({ url, headers }) {
    sent.push({ url, cookie: headers.cookie });
    await onRequest(url);
    return { url, status: 200, headers: { "set-cookie": "visit=1" }, body: new Uint8Array() };
  }
  function parse(page) {
    page.follow(LINKS[new URL(page.url).pathname]);
    return { url: page.url };
  }
  const result = await createEngine({ handlers: { parse } })
    .use([redis({ url, job: "shop", leaseMs: 400 }), politeness({ concurrency: 1, perHost: 2 })])
    .use([limits({ maxDepth: 5 }), ...http({ proxy: false }).filter(({ name }) => name !== "http")])
    .use([{ name: "no-network", stage: "transport", fetch }, exportTo(join(folder, "items.jsonl"))])
    .run("http://shop.test/");
  return { ...result, sent };
}

/** The commands that make a database's keys again, without those that expire. */
async function dump(client) {
  const swapped = (pairs) => pairs.map((_, index) => pairs[index ^ 1]);
  const readers = {
    string: async (key) => ["SET", key, await client.get(key)],
    hash: async (key) => ["HSET", key, ...Object.entries(await client.hgetall(key)).flat()],
    list: async (key) => ["RPUSH", key, ...(await client.lrange(key, 0, -1))],
    set: async (key) => ["SADD", key, ...(await client.smembers(key))],
    zset: async (key) => ["ZADD", key, ...swapped((await client.zrange(key, 0, -1, "WITHSCORES")).flat())],
  };
  const commands = [];
  for (const key of (await client.keys("*")).sort())
    if ((await client.ttl(key)) === -1) commands.push(await readers[await client.type(key)]?.(key));
  return commands.filter(Boolean);
}

if (process.argv[1].endsWith("fixture-job.js")) {
  const [, , folder, url] = process.argv;
  const die = () => sleep(1000).then(() => process.kill(process.pid, "SIGKILL"));
  if (process.send) await crawlJob(folder, url, (page) => page.endsWith("/in-flight") && die());
  await once(fork(process.argv[1], [folder, url]), "exit");
  const client = new Redis(url);
  const lines = (await dump(client)).map((command) => `${JSON.stringify(command)}\n`);
  writeFileSync(join(folder, "commands.jsonl"), lines.join(""));
  rmSync(join(folder, "items.jsonl.lock"));
  client.disconnect();
}
