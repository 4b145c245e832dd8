import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { PassThrough, Writable } from "node:stream";
import { gunzipSync } from "node:zlib";
import { exporterSuite } from "@crawl/core/testing";
import fc from "fast-check";
import { crawlWith } from "../../../test/engine.ts";
import { readItems } from "../../../test/read-items.ts";
import { scratch, serve } from "../../../test/support.ts";
import { exportTo, toCsv, toJson, toJsonl, toXml } from "./index.ts";

describe.each(["jsonl", "json", "csv", "tsv", "xml", "CSV.GZ"])(".%s", (extension) => {
  const suite = exporterSuite(() => {
    const path = scratch(`new/out.${extension}`);
    return { plugin: () => exportTo(path), read: () => readItems(path), exactlyOnce: true };
  });
  for (const { name, run } of suite) test(name, run);
});

async function written(write, items, options, name = "out") {
  const path = scratch(name);
  await write(items, path, options);
  expect(readdirSync(dirname(path))).toEqual([name]);
  return (name.endsWith(".gz") ? gunzipSync(readFileSync(path)) : readFileSync(path)).toString();
}

test("JSON has an item a line, or an indent", async () => {
  const items = [{ a: [1] }, "b"];
  expect(await written(toJson, items)).toBe('[\n{"a":[1]},\n"b"\n]\n');
  expect(await written(toJson, items, { indent: 2 }, "out.gz")).toBe(`${JSON.stringify(items, null, 2)}\n`);
});

test("CSV has every key, late ones too, and nested values as JSON", async () => {
  const items = [{ a: "x\ry", constructor: null }, { late: { k: [1] }, a: true }, "bare"];
  expect(await written(toCsv, items)).toBe(
    'a,constructor,late,value\r\n"x\ry",,,\r\ntrue,,"{""k"":[1]}",\r\n,,,bare\r\n',
  );
  expect(await written(toCsv, items, { fields: ["late"], bom: true })).toBe(
    '\uFEFFlate\r\n""\r\n"{""k"":[1]}"\r\n""\r\n',
  );
});

test("no CSV cell is a formula, unless that is turned off; numbers are left alone", async () => {
  const items = [{ "=k": " @a", n: -5, s: "+1" }];
  expect(await written(toCsv, items, { delimiter: ";" })).toBe("'=k;n;s\r\n' @a;-5;'+1\r\n");
  expect(await written(toCsv, items, { escapeFormulas: false }, "out.tsv")).toBe("=k\tn\ts\r\n @a\t-5\t+1\r\n");
});

test("XML nests values, and keeps a changed key in name", async () => {
  const xml = await written(toXml, [{ "unit price": 1, tags: ["a\r", null], "": { xmlns: "<\0" } }], {
    rootTag: "shop",
    itemTag: "p",
  });
  expect(xml).toContain(
    '<shop>\n<p><unit_price name="unit price">1</unit_price><tags><value>a&#13;</value><value/></tags>',
  );
  expect(xml).toContain('<_ name=""><_xmlns name="xmlns">&lt;\uFFFD</_xmlns></_></p>\n</shop>');
  await expect(toXml([], scratch("out"), { itemTag: "a b" })).rejects.toThrow(/"a b" cannot be an XML tag/);
});

test("XML is well formed for any key and text", async () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: "binary-ascii" }));
  const items = fc.sample(fc.dictionary(text, text), { seed: 5, numRuns: 300 });
  const path = scratch("out.xml");
  await toXml(items, path);
  expect(readItems(path)).toHaveLength(300);
});

test("an item that is not JSON is reported and costs only itself", async () => {
  const rejected = [];
  expect(await written(toJsonl, [1, { n: 2n }, 3], { onReject: (item) => rejected.push(item) })).toBe("1\n3\n");
  const { origin } = await serve({ "/": "" });
  const { stats, warnings } = await crawlWith(origin, {
    handlers: { parse: ({ url }) => ({ url, n: 2n }) },
    plugins: exportTo(scratch("a.csv")),
  });
  expect([rejected.length, stats.rejected, warnings]).toEqual([
    1,
    1,
    [expect.stringMatching(/a\.csv left out an item of http.*BigInt/)],
  ]);
});

test("an unwritable path fails before any request, and leaves no other output behind", async () => {
  const site = await serve({ "/": "" });
  const folder = scratch("folder.csv");
  mkdirSync(folder);
  const plugins = [exportTo(`${folder}.json`), exportTo(folder)];
  await expect(crawlWith(site.origin, { plugins })).rejects.toThrow(/folder\.csv: it is a folder/);
  expect([site.hits, existsSync(`${folder}.json.partial`)]).toEqual([[], false]);
});

test("an iterable that throws leaves the earlier file, and a link is written through", async () => {
  const [real, link] = [scratch("real.jsonl"), scratch("link.jsonl")];
  writeFileSync(real, "0\n");
  symlinkSync(real, link);
  function* broken() {
    yield 1;
    throw new Error("broken");
  }
  await expect(toJsonl(broken(), link)).rejects.toThrow("broken");
  expect(readItems(real)).toEqual([0]);
  await toJsonl([1], link);
  expect(readItems(real)).toEqual([1]);
});

test("two streams each get the items, and only stdout's reader may leave quietly", async () => {
  const { origin } = await serve({ "/": "" });
  const streams = [new PassThrough(), new PassThrough()];
  await crawlWith(origin, { plugins: streams.map((stream) => exportTo(stream)) });
  expect(streams.map((stream) => JSON.parse(stream.read()).url)).toEqual([`${origin}/`, `${origin}/`]);
  expect(streams[0].listenerCount("error")).toBe(0);
  expect([process.stdout, streams[0]].map((to) => exportTo(to).setup().exporter.quietClose)).toEqual([true, false]);
});

test("a stream's error stops the crawl, not the process", async () => {
  const { origin } = await serve({ "/": "" });
  const stream = new Writable({ write: (_chunk, _encoding, done) => done(new Error("no room")) });
  await expect(crawlWith(origin, { plugins: exportTo(stream) })).rejects.toThrow(/export stream.*no room/);
});
