import { createSecureServer } from "node:http2";
import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { politeness } from "@crawl/core";
import { certificate } from "../../../../test/certificate.ts";
import { crawlWith } from "../../../../test/engine.ts";
import { html, listen, pathsOf, serve, times } from "../../../../test/support.ts";

const handlers = { parse: async (page) => (page.stream ? text(page.stream) : Buffer.from(page.body).toString()) };
const coded = (coding, body) => ({ headers: { "content-encoding": coding }, body });
async function fetchOne(reply, { request, ...options } = {}) {
  const site = await serve({ "*": reply });
  const { items, failures } = await crawlWith({ url: site.origin, ...request }, { handlers, retries: 0, ...options });
  return failures[0]?.reason ?? items[0];
}
async function serveRaw(answer) {
  const server = createServer((socket) => {
    let nth = 0;
    socket.on("data", () => answer(socket, ++nth));
  });
  return `http://127.0.0.1:${await listen(server)}`;
}

const LONG = times(20_000).join(" ");
const named = Buffer.concat([Buffer.from("1f8b08080000000000036100", "hex"), gzipSync("ok").subarray(10)]);
test.each([
  ["gzip", gzipSync(LONG), LONG],
  ["GZIP", Buffer.concat([gzipSync(LONG), Buffer.from("<!-- cached -->")]), LONG],
  ["x-gzip", Buffer.concat([gzipSync("o"), gzipSync("k")]), "ok"],
  ["gzip", named, "ok"],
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
  ["damaged brotli", coded("br", "plain text, in fact"), {}, /br content is damaged/],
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

test("a reply that is not HTTP fails its URL with the cause", async () => {
  const { failures } = await crawlWith(await serveRaw((socket) => socket.end("SSH-2.0\r\n")));
  expect(failures[0].reason).toMatch(/not valid HTTP/);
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

test("any method and body are sent, to the URL as written, with its credentials", async () => {
  const site = await serve({
    "*": async (request) => `${request.method} ${request.url} ${await text(request)} ${request.headers.authorization}`,
  });
  const url = `${site.origin.replace("//", "//a:b%21@")}/x?`;
  expect((await crawlWith({ url, method: "PUT", body: "é" }, { handlers })).items).toEqual([
    `PUT /x? é Basic ${btoa("a:b!")}`,
  ]);
});

test("connections are kept alive, and one that the server dropped costs neither a page nor a retry", async () => {
  const body = html("", "/1", "/2", "/3");
  let reuses = 0;
  const origin = await serveRaw((socket, nth) => {
    if (nth === 1) socket.write(`HTTP/1.1 200 OK\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
    else if (reuses++ % 2) socket.destroy();
    else socket.resetAndDestroy();
  });
  const { items } = await crawlWith(origin, { retries: 0, plugins: politeness({ perHost: 1, delayMs: 20 }) });
  expect([pathsOf(items), reuses]).toEqual([["/", "/1", "/2", "/3"], 3]);
});

test("TLS is verified, and HTTP/2 is used only if asked for", async () => {
  const keys = certificate();
  const server = createSecureServer({ ...keys, allowHTTP1: true }, (request, response) =>
    response.end(request.httpVersion),
  );
  const urls = times(3, (n) => `/${n}`);
  const origin = `https://127.0.0.1:${await listen(server)}`;
  const run = (options) =>
    crawlWith(
      urls.map((path) => origin + path),
      { handlers, ...options },
    );
  expect((await run()).failures[0].reason).toMatch(/TLS failed.*self.signed/);
  expect((await run({ tls: { ca: keys.cert } })).items).toEqual(["1.1", "1.1", "1.1"]);
  expect((await run({ tls: { ca: keys.cert }, http2: true })).items).toEqual(["2.0", "2.0", "2.0"]);
});
