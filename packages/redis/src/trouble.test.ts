import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createServer as createTlsServer } from "node:tls";
import { limits, politeness } from "@crawl/core";
import { Redis } from "ioredis";
import { certificate } from "../../../test/certificate.ts";
import { BIN, node } from "../../../test/command.ts";
import { crawlWith, parse } from "../../../test/engine.ts";
import { describeWith } from "../../../test/programs.ts";
import { startRedis } from "../../../test/redis-server.ts";
import { html, listen, onCleanup, pathsOf, scratch, serve, times } from "../../../test/support.ts";
import { redis } from "./index.ts";

const PAGES = times(200, (n) => `/${n}`);
const ALL = ["/", ...PAGES].sort();

/** A Redis, a client of the test's own, and a site that calls `midway` at its hundredth request. */
async function prepare(midway = () => {}) {
  const { url } = await startRedis();
  const client = new Redis(url);
  onCleanup(() => client.disconnect());
  function page() {
    if (site.hits.length === 100) midway(client);
    return "";
  }
  const site = await serve({ "/": html("", ...PAGES), "*": page });
  const run = (options, ...more) =>
    crawlWith(site.origin, { plugins: [redis({ url, job: "a", ...options }), ...more] });
  return { url, client, site, run };
}

describeWith("redis-server")("with Redis", () => {
  const SPIN = "local t = redis.call('TIME')[1]; while redis.call('TIME')[1] - t < 2 do end";
  test.each([
    ["BUSY", (client) => client.config("SET", "lua-time-limit", 20).then(() => client.eval(SPIN, 0))],
    [
      "READONLY",
      async (client) => {
        await client.replicaof("127.0.0.1", client.options.port);
        await sleep(2500);
        await client.replicaof("NO", "ONE");
      },
    ],
  ])("a worker waits while Redis answers %s, and fetches nothing twice", async (word, trouble) => {
    const { site, run } = await prepare(trouble);
    const { items, stats, warnings } = await run();
    expect([pathsOf(items), site.hits.length, stats.pages]).toEqual([ALL, 201, 201]);
    expect(warnings).toEqual([expect.stringContaining(`answers ${word}`)]);
  });

  test("a call whose reply is lost takes effect once", async () => {
    const { url, site, run } = await prepare();
    let cuts = 0;
    const relay = createServer((worker) => {
      const server = connect(new URL(url).port, "127.0.0.1").on("error", () => {});
      worker.pipe(server);
      server.on("data", (reply) =>
        /"next"/.test(reply) && ++cuts % 10 === 1 ? worker.destroy() : worker.write(reply),
      );
    });
    const { items, stats } = await run({ url: `redis://127.0.0.1:${await listen(relay)}` });
    expect([pathsOf(items), site.hits.length, stats.pages, cuts > 0]).toEqual([ALL, 201, 201, true]);
  });

  test("requests that were handed on are taken over when their worker is killed, and not while it lives", async () => {
    const { url, site, run } = await prepare(() => worker.child.kill("SIGKILL"));
    const program = `const [{ createEngine }, { http }, { redis }] = await Promise.all(["core", "http", "redis"].map((name) => import("@crawl/" + name)));
      const parse = (page) => page.follow(${JSON.stringify(PAGES)});
      await createEngine({ handlers: { parse } }).use(http()).use(redis({ url: "${url}", job: "a", leaseMs: 1000 })).run("${site.origin}");`;
    const worker = node(["--input-type=module", "-e", program], { cwd: process.cwd() });
    expect((await worker).code).toBe(null);
    site.routes["/199"] = () => sleep(2500, "");
    const { completed, stats } = await run({ leaseMs: 1000 });
    expect([completed, stats.pages, site.hitsOn("/199").length]).toEqual([true, 201, 1]);
  });

  test("set-aside requests are released in steps, and all of them are", async () => {
    const { url, client, site } = await prepare();
    const asked = [];
    const aside = times(5000, (n) => ({ url: `/${n}`, after: ["home"] }));
    const skipAll = { name: "skip", stage: "guard", fetch: (r, next) => (r.precedes ? next(r) : { skip: "test" }) };
    const watch = setInterval(() => asked.push(client.llen("crawl:{a}:aside:home")), 1);
    const { stats } = await crawlWith([{ url: site.origin, precedes: "home" }], {
      handlers: { parse: (page) => page.follow(aside) },
      plugins: [redis({ url, job: "a" }), skipAll, politeness({ perHost: 32 })],
    }).finally(() => clearInterval(watch));
    const sizes = await Promise.all(asked);
    const whileReleasing = new Set(sizes.slice(sizes.indexOf(5000)));
    expect([stats.skipped.test, whileReleasing.size > 3]).toEqual([5000, true]);
  });

  test("a worker reads what it has just stored, and soon what another has, but asks Redis only after a write", async () => {
    const { url, client, site } = await prepare();
    const [contexts, read] = [[], []];
    async function exchange(context) {
      if (contexts.push(context) < 2) return;
      const [{ storage: mine }, { storage: theirs }] = contexts;
      for (let n = 0; n < 20; n++) {
        mine.set("n", n);
        for (let again = 0; again < 50; again++) read.push(await mine.get("n"));
      }
      theirs.set("n", "theirs");
      await theirs.get("n");
      await sleep(50);
      read.push(await mine.get("n"));
      finish();
    }
    let finish = () => {};
    const finished = new Promise((resolve) => {
      finish = resolve;
    });
    const plugin = { name: "notes", setup: (context) => exchange(context).then(() => finished) };
    const plugins = () => [redis({ url, job: "a" }), plugin, limits({ maxPages: 1 })];
    await Promise.all(times(2, () => crawlWith(site.origin, { plugins: plugins() })));
    expect(read).toEqual([...times(1000, (n) => Math.floor(n / 50)), "theirs"]);
    expect(Number(/evalsha:calls=(\d+)/.exec(await client.info("commandstats"))[1])).toBeLessThan(500);
  });

  test("a host may have no limit", async () => {
    const { run } = await prepare();
    expect(pathsOf((await run({}, politeness({ perHost: Infinity }))).items)).toEqual(ALL);
  });

  test("resources are fetched after the quota is spent", async () => {
    const { url, site } = await prepare();
    const files = times(20, (n) => ({ url: `/file/${n}`, resource: true, handler: null }));
    const { reason } = await crawlWith(site.origin, {
      handlers: { parse: (page) => page.follow(files) ?? parse(page) },
      plugins: [redis({ url, job: "a" }), limits({ maxItems: 1 })],
    });
    expect([reason, site.hits.filter(({ path }) => path.startsWith("/file/")).length]).toEqual(["max-items", 20]);
  });

  test("the job is kept in the database that is named, and one that does not exist is an error", async () => {
    const { url, client, run } = await prepare();
    await expect(run({ url: `${url}/99` })).rejects.toThrow(/Cannot use database 99/);
    expect(() => run({ url: `${url}/shop` })).toThrow(/not a Redis URL/);
    await run({ url: `${url}/3` }, limits({ maxPages: 1 }));
    expect((await client.info("keyspace")).match(/^db\d+/gm)).toEqual(["db3"]);
  });

  test("rediss: names the server on every connection", async () => {
    const [{ url, site }, pair, names] = [await prepare(), certificate(), new Set()];
    const front = createTlsServer(pair, (socket) => {
      names.add(socket.servername);
      const server = connect(new URL(url).port, "127.0.0.1").on("error", () => {});
      socket
        .on("error", () => {})
        .pipe(server)
        .pipe(socket);
    });
    const [address, ca] = [`rediss://localhost:${await listen(front)}`, scratch("ca.pem")];
    writeFileSync(ca, pair.cert);
    const args = [BIN, site.origin, "--redis", address, "--job", "a", "--max-pages", 3];
    const { code } = await node(args, { env: { NODE_EXTRA_CA_CERTS: ca } });
    expect([code, [...names]]).toEqual([0, ["localhost"]]);
  });
});
