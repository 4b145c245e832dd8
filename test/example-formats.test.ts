import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { exporterSuite } from "@crawl/core/testing";
import { defineSite } from "@crawl/jobs";
import { buildSync } from "esbuild";
import pg from "pg";
import excel, { toExcel } from "../examples/excel-exporter/src/index.ts";
import postgres, { toPostgres } from "../examples/postgres-exporter/src/index.ts";
import { BIN, crawl, node } from "./command.ts";
import { PASSWORD, startPostgres } from "./postgres-server.ts";
import { describeWith } from "./programs.ts";
import { startRedis } from "./redis-server.ts";
import { html, recordingLogger, scratch, serve, times } from "./support.ts";

const AWKWARD = [`=1+1`, `'); DROP TABLE items; --`, "007", "<b>&amp;</b> _x0041_ \\u0000"];
const FIELDS = { each: "li", fields: { sku: "b", price: "i::number" } };
const FLAGS = "--each li --field sku=b --field price=i::number".split(" ");
const listOf = (prices) =>
  Object.entries(prices)
    .map(([sku, price]) => `<li><b>${sku}</b><i>${price}</i>`)
    .join("");

/** Exports the given items, as a program would. */
async function exportItems(items, output, plugin) {
  const [{ origin }, logger] = [await serve({ "/": html("Home") }), recordingLogger()];
  await defineSite({ urls: origin, handlers: { parse: () => items }, output, plugins: [plugin], logger }).start();
  return logger.warnings;
}

describeWith("python3")("the Excel exporter", () => {
  const read = (path) => JSON.parse(execFileSync("python3", ["test/read-xlsx.py", path], { maxBuffer: 2 ** 26 }));

  test("is loaded as an installed package, and writes typed cells", async () => {
    const [cwd, { origin }] = [scratch(), await serve({ "/": listOf({ "007": 4.5, "=A1": "" }) })];
    const installed = join(cwd, "node_modules/crawl-excel-example");
    mkdirSync(installed, { recursive: true });
    cpSync("examples/excel-exporter/package.json", join(installed, "package.json"));
    const entryPoints = ["examples/excel-exporter/src/index.ts"];
    buildSync({ entryPoints, outdir: join(installed, "dist"), bundle: true, format: "esm", packages: "external" });
    symlinkSync(resolve("node_modules/write-excel-file"), join(cwd, "node_modules/write-excel-file"));
    const run = await node([BIN, origin, ...FLAGS, "--plugin", "crawl-excel-example", "-o", "out/tea.xlsx"], { cwd });
    expect(run).toMatchObject({ code: 0, stderr: expect.stringContaining("Wrote out/tea.xlsx") });
    expect(read(join(cwd, "out/tea.xlsx"))).toEqual([
      { url: `${origin}/`, sku: "007", price: 4.5 },
      { url: `${origin}/`, sku: "=A1" },
    ]);
    expect(readdirSync(join(cwd, "out"))).toEqual(["tea.xlsx"]);
  });

  test("keeps text as it is, and warns of a cell that is too long", async () => {
    const [path, items] = [scratch("text.xlsx"), [...AWKWARD, " a\0\x01\r\n b "].map((text) => ({ text }))];
    const warnings = await exportItems([...items, { text: "x".repeat(40_000) }], path, excel);
    expect(read(path)).toEqual([...items, { text: "x".repeat(32_767) }]);
    expect(warnings).toEqual([expect.stringMatching(/cut at Excel's limit.*: 1/)]);
  });

  const suite = exporterSuite(() => {
    const path = scratch("items.xlsx");
    return { plugin: () => toExcel(path), read: () => read(path), exactlyOnce: true };
  });
  for (const { name, run } of suite) test(name, run);
});

describeWith("initdb")("the PostgreSQL exporter", () => {
  const PLUGIN = ["--plugin", resolve("examples/postgres-exporter/src/index.ts")];
  let [server, client, tables] = [undefined, undefined, 0];
  beforeAll(async () => {
    server = await startPostgres();
    client = new pg.Client(server.url);
    await client.connect();
  }, 180_000);
  afterAll(async () => {
    await client?.end();
    await server?.stop();
  });
  function newTable(query = "") {
    const name = `t${tables++}`;
    const dataIn = async (table) =>
      (await client.query(`SELECT data FROM ${table} ORDER BY n`)).rows.map(({ data }) => data);
    return {
      url: `${server.url}?table=${name}${query}`,
      read: () => dataIn(name),
      waiting: () => dataIn(`${name}_staging`),
    };
  }

  test("has each item once after a kill, shows none before the end, and never prints the password", async () => {
    const { url, read, waiting } = newTable();
    const pages = Object.fromEntries(times(30, (n) => [`/${n}`, listOf({ [n]: 1 })]));
    const shop = await serve({ "/": html("Shop", ...Object.keys(pages)), ...pages });
    const args = [shop.origin, ...FLAGS, ...PLUGIN, "-o", url, "--state", scratch("state"), "--per-host", 1, "-v"];
    const first = crawl(...args);
    shop.routes["/20"] = async () => {
      for (let tries = 0; tries < 100_000 && (await waiting()).length === 0; tries++);
      first.child.kill("SIGKILL");
    };
    await first;
    expect([await read(), (await waiting()).length > 0]).toEqual([[], true]);
    shop.routes["/20"] = pages["/20"];
    const { code, stderr } = await crawl(...args);
    expect((await read()).map(({ sku }) => Number(sku)).sort((a, b) => a - b)).toEqual(times(30));
    expect([code, await waiting()]).toEqual([0, []]);
    expect(stderr).toContain("Wrote postgres://crawl:***@");
    expect(stderr).not.toContain("five");
  });

  test("with a key, applies each night's changes, and none of a held run until it is accepted", async () => {
    const { url, read, waiting } = newTable("&key=sku");
    const [shop, stateDir] = [await serve({}), scratch("state")];
    async function night(prices, options) {
      shop.routes["/"] = listOf(prices);
      const settings = { stateDir, incremental: { key: "sku" }, logger: recordingLogger(), ...options };
      const { reason } = await defineSite({
        urls: shop.origin,
        ...FIELDS,
        output: url,
        plugins: [postgres],
        ...settings,
      }).start();
      return [reason, Object.fromEntries((await read()).map(({ sku, price }) => [sku, price]))];
    }
    const monday = Object.fromEntries(times(25, (n) => [`T${n}`, n]));
    const { T0: _, ...tuesday } = { ...monday, T1: 99, new: 5 };
    expect(await night(monday)).toEqual(["completed", monday]);
    expect(await night({ T1: 7 })).toEqual(["held", monday]);
    expect(await night(tuesday)).toEqual(["completed", tuesday]);
    expect(await read()).toContainEqual({ url: `${shop.origin}/`, sku: "T1", price: 99 });
    expect(await night({ T2: 8 })).toEqual(["held", tuesday]);
    expect(await night({ T2: 8 }, { accept: true })).toEqual(["completed", { T2: 8 }]);
    expect(await waiting()).toEqual([]);
  });

  test("keeps text as it is, and warns of what PostgreSQL cannot store", async () => {
    const [{ url, read }, items] = [newTable("&key=text"), AWKWARD.map((text) => ({ text }))];
    const warnings = await exportItems([...items, { text: "a\0\ud800" }, { other: 1 }], url, postgres);
    expect(await read()).toEqual([...items, { text: "a\uFFFD\uFFFD" }]);
    expect(warnings).toEqual([
      expect.stringMatching(/no value for the key text/),
      expect.stringMatching(/cannot store.*: 2/),
    ]);
  });

  test("refuses a wrong password, or someone else's table, before the crawl", async () => {
    await client.query("CREATE TABLE mine (name text)");
    await expect(exportItems([], `${server.url}?table=mine`, postgres)).rejects.toThrow(/"key" does not exist/);
    const wrong = server.url.replace(encodeURIComponent(PASSWORD), "wrong-one");
    await expect(exportItems([], wrong, postgres)).rejects.toThrow(/crawl:\*\*\*@.*authentication failed/);
  });

  describeWith("redis-server")("with Redis", () => {
    test("takes the items of all workers", async () => {
      const [{ url, read }, redis] = [newTable(), await startRedis()];
      const { origin } = await serve({ "/": html("Shop", ...times(20, (n) => `/${n}`)), "*": html("Page") });
      const options = {
        urls: origin,
        from: "links",
        redis: { url: redis.url, job: "shop" },
        output: url,
        plugins: [postgres],
      };
      await Promise.all(times(2, () => defineSite({ ...options, logger: recordingLogger() }).start()));
      const urls = (await read()).map((item) => item.url);
      expect([urls.length, new Set(urls).size]).toEqual([21, 21]);
    });
  });

  const suite = exporterSuite(() => {
    const { url, read } = newTable();
    return { plugin: () => toPostgres(url), read, exactlyOnce: true, appends: true };
  });
  for (const { name, run } of suite) test(name, run);
});
