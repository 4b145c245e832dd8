import { constants, createSecureServer } from "node:http2";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { createServer } from "node:tls";
import { politeness } from "@crawl/core";
import { certificate } from "../../../../test/certificate.ts";
import { crawlWith } from "../../../../test/engine.ts";
import { listen, times } from "../../../../test/support.ts";

const handlers = { parse: (page) => Buffer.from(page.body).toString() };

async function crawlOf(serverWith, requests = [{}], options = {}) {
  const keys = certificate();
  const origin = `https://127.0.0.1:${await listen(serverWith(keys))}`;
  const urls = requests.map((request, n) => ({ url: `${origin}/${n}`, ...request }));
  const plugins = politeness({ perHost: 1 });
  return crawlWith(urls, { handlers, http2: true, tls: { ca: keys.cert }, retries: 0, plugins, ...options });
}
const answering = (answer) => (keys) =>
  createSecureServer(keys).on("stream", (stream, headers) =>
    answer(
      stream.on("error", () => {}),
      headers,
    ),
  );
const PAGES = times(6, () => ({}));
const PATHS = times(6, (n) => `/${n}`);

test("HTTP/2 is used only if asked for", async () => {
  const server = (keys) =>
    createSecureServer({ ...keys, allowHTTP1: true }, (request, response) => response.end(request.httpVersion));
  expect((await crawlOf(server)).items).toEqual(["2.0"]);
  expect((await crawlOf(server, [{}], { http2: undefined })).items).toEqual(["1.1"]);
});

test("requests carry their bodies and share a connection, and large replies arrive whole", async () => {
  const sessions = new Set();
  const server = answering(async (stream, headers) => {
    sessions.add(stream.session);
    const body = await text(stream);
    stream.respond();
    stream.end(headers[":method"] === "HEAD" ? undefined : body.repeat(2 ** 21));
  });
  const requests = [{ method: "POST", body: "é", headers: { connection: "close" } }, { method: "HEAD" }, {}];
  const { items } = await crawlOf(server, requests, { handlers: { parse: ({ body }) => ({ bytes: body.length }) } });
  expect([items.map(({ bytes }) => bytes), sessions.size]).toEqual([[2 ** 22, 0, 0], 1]);
});

test("a graceful GOAWAY costs no page", async () => {
  const server = answering(async (stream, headers) => {
    stream.respond();
    stream.write("/");
    stream.session.close();
    await sleep(10);
    stream.end(headers[":path"].slice(1));
  });
  expect((await crawlOf(server, PAGES)).items).toEqual(PATHS);
});

test.each([
  ["refused", (stream) => stream.close(constants.NGHTTP2_REFUSED_STREAM)],
  ["left out by a GOAWAY", (stream) => stream.session.goaway(0, stream.id - 2)],
  ["sent on a connection that was then dropped", (stream) => stream.session.destroy()],
])("a stream that is %s costs no page", async (_, refuse) => {
  const server = answering((stream, headers) => {
    if (stream.id > 1) return refuse(stream);
    stream.respond();
    stream.end(headers[":path"]);
  });
  expect((await crawlOf(server, PAGES)).items).toEqual(PATHS);
});

test("a server that refuses every stream is given up on", async () => {
  const { failures } = await crawlOf(answering((stream) => stream.close(constants.NGHTTP2_REFUSED_STREAM)));
  expect(failures[0].reason).toMatch(/kept refusing/);
});

/** Frames written by hand, since Node's server sends nothing that is wrong (RFC 9113, 4.1; RFC 7541, 6.2.2). */
function frame(type, flags, stream, payload = "") {
  return Buffer.concat([
    Buffer.from([0, 0, payload.length, type, flags, 0, 0, 0, stream]),
    Buffer.from(payload, "latin1"),
  ]);
}
const counted = (text) => String.fromCharCode(text.length) + text;
const head = (...fields) => frame(1, 4, 1, `\x88${fields.map((field) => `\0${field.map(counted).join("")}`).join("")}`);
const data = (text, isLast) => frame(0, Number(isLast), 1, text);
const sending = (frames) => (keys) =>
  createServer({ ...keys, ALPNProtocols: ["h2"] }, (socket) => {
    socket.on("error", () => {}).write(frame(4, 0, 0));
    socket.on("data", (bytes) => bytes.includes(Buffer.from([1, 5, 0, 0, 0, 1])) && socket.end(Buffer.concat(frames)));
  });

test.each([
  ["short of its length", [head(["content-length", "9"]), data("ok", true)]],
  ["over its length", [head(["content-length", "1"]), data("ok", true)]],
  ["cut by the connection's end", [head(), data("ok", false)]],
  ["cut by a reset", [head(), data("ok", false), frame(3, 0, 1, "\0\0\0\x08")]],
  [
    "cut by a reset that names no error",
    [head(["content-length", "9"]), data("ok", false), frame(3, 0, 1, "\0\0\0\0")],
  ],
])("a body that is %s gives no page", async (_, frames) => {
  expect(await crawlOf(sending(frames))).toMatchObject({ items: [], failures: [{ error: { code: "ECONNRESET" } }] });
});

test("the last of two types wins", async () => {
  const frames = [head(["content-type", "text/plain"], ["content-type", "text/html"]), data("ok", true)];
  const parse = ({ headers }) => headers["content-type"];
  expect((await crawlOf(sending(frames), [{}], { handlers: { parse } })).items).toEqual(["text/html"]);
});
