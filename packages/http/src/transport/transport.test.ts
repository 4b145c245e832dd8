import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { crawlWith } from "../../../../test/engine.ts";
import { serve, times } from "../../../../test/support.ts";

const handlers = { parse: async (page) => (page.stream ? text(page.stream) : Buffer.from(page.body).toString()) };
const coded = (coding, body) => ({ headers: { "content-encoding": coding }, body });
async function fetchOne(reply, { request, ...options } = {}) {
  const site = await serve({ "*": reply });
  const { items, failures } = await crawlWith({ url: site.origin, ...request }, { handlers, retries: 0, ...options });
  return failures[0]?.reason ?? items[0];
}

const LONG = times(20_000).join(" ");
const changed = (bytes) => Buffer.from(bytes.toString("latin1").replace("100", "900"), "latin1");
const named = Buffer.concat([Buffer.from("1f8b08080000000000036100", "hex"), gzipSync("ok").subarray(10)]);
test.each([
  ["gzip", gzipSync(LONG), LONG],
  ["GZIP", Buffer.concat([gzipSync(LONG), Buffer.from("<!-- cached -->")]), LONG],
  ["x-gzip", Buffer.concat([gzipSync("o"), gzipSync("k")]), "ok"],
  ["gzip", named, "ok"],
  ["gzip", gzipSync("ok").subarray(0, -8), "ok"],
  ["gzip", "not compressed after all", "not compressed after all"],
  ["gzip", "", ""],
  ["deflate", deflateSync(LONG), LONG],
  ["deflate", deflateRawSync(LONG), LONG],
  ["br", brotliCompressSync(LONG), LONG],
  ["zstd", Buffer.from("28b52ffd20021100006f6b", "hex"), "ok"],
  ["deflate, gzip", gzipSync(deflateSync("ok")), "ok"],
  ["utf-8", "ok", "ok"],
])("the coding %s is undone, whole or streamed (case %#)", async (coding, body, expected) => {
  expect(await fetchOne(coded(coding, body))).toBe(expected);
  expect(await fetchOne(coded(coding, body), { request: { stream: true } })).toBe(expected);
});

test.each([
  ["a cut gzip", coded("gzip", gzipSync(LONG).subarray(0, 500)), {}, /gzip content is damaged/],
  ["a gzip with a changed byte", coded("gzip", changed(gzipSync("price 100", { level: 0 }))), {}, /checksum/],
  ["a deflate with a changed byte", coded("deflate", changed(deflateSync("price 100", { level: 0 }))), {}, /damaged/],
  ["damaged brotli", coded("br", "plain text, in fact"), {}, /br content is damaged/],
  ["endless codings", coded("gzip,".repeat(6), gzipSync("ok")), {}, /more than 5 times/],
  ["a large body", LONG, { maxBytes: 1000 }, /limit of 1000 bytes \(maxBytes/],
  ["a bomb", coded("gzip", gzipSync(Buffer.alloc(2 ** 26))), {}, /size limit/],
  ["large headers", { headers: { a: "a".repeat(5000) } }, { maxHeaderBytes: 1000 }, /maxHeaderBytes/],
  ["a long URL", "", { maxUrlLength: 10 }, /maxUrlLength/],
  ["silence", () => {}, { timeoutMs: 100 }, /Timed out.*timeoutMs/],
  ["a stalled body", (_, response) => void response.write("a"), { timeoutMs: 100 }, /Timed out/],
  [
    "a cut body",
    (_, response) => void response.writeHead(200, { "content-length": 9 }).write("a", () => response.destroy()),
    {},
    /closed|cut/,
  ],
])("%s fails its URL with the cause", async (_, reply, options, cause) => {
  expect(await fetchOne(reply, options)).toMatch(cause);
});

test("a stream's timeout measures the server's silence, not the whole download", async () => {
  async function drip(_, response) {
    for (const _ of times(8)) await sleep(100).then(() => response.write("."));
    response.end();
  }
  expect(await fetchOne(drip, { timeoutMs: 600, request: { stream: true } })).toBe("........");
  expect(await fetchOne(drip, { timeoutMs: 600 })).toMatch(/Timed out/);
});

test("truncate cuts a body at the limit", async () => {
  expect(await fetchOne("abcdef", { request: { maxBytes: 3, truncate: true } })).toBe("abc");
});

test("a large body that nobody will read is not downloaded", async () => {
  let sent = 0;
  async function video(_, response) {
    response.writeHead(200, { "content-type": "video/mp4" });
    for (; sent < 500 && !response.destroyed; sent++)
      await new Promise((written) => response.write(Buffer.alloc(2 ** 20), written));
    response.end();
  }
  expect([await fetchOne(video, { request: { markupOnly: true } }), sent < 100]).toEqual(["", true]);
});

test("a stream is whole, whatever its type", async () => {
  const reply = { headers: { "content-type": "application/pdf" }, body: LONG };
  expect(await fetchOne(reply, { request: { stream: true, markupOnly: true } })).toBe(LONG);
});
