import { once } from "node:events";
import { request } from "node:http";
import { Duplex } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { serveRaw } from "../../../../test/raw-server.ts";
import { times } from "../../../../test/support.ts";
import { Http1 } from "./http1.ts";

/** Feeds undici a reply in pieces of the given sizes, and then closes the connection. */
async function read(reply, { sizes = [Infinity] } = {}) {
  const socket = new Duplex({ read() {}, write: (_, __, done) => done() }).on("error", async () => {});
  const heard = { body: "" };
  const ended = new Promise((onEnd) =>
    new Http1(socket, "http://shop.test", 2000).send(
      { url: new URL("http://shop.test"), method: "GET" },
      {
        onHead: (status, headers) => Object.assign(heard, { status, headers }),
        onData: (chunk) => (heard.body += chunk.toString("latin1")),
        onEnd,
      },
    ),
  );
  for (let [at, n] = [0, 0]; at < reply.length; at += sizes[n++ % sizes.length]) {
    await nextTurn();
    socket.push(Buffer.from(reply.slice(at, at + sizes[n % sizes.length]), "latin1"));
  }
  await nextTurn();
  const keepsAlive = !socket.destroyed;
  socket.push(null);
  const error = await ended;
  socket.destroy();
  return { ...heard, keepsAlive, error: error?.message };
}

test("a valid reply is read as Node's parser reads it, wherever it is split", async () => {
  let served = "";
  const origin = await serveRaw((socket) => socket.end(served, "latin1"));
  const bytes = fc.string({ unit: fc.constantFrom("\r", "\n", "\r\n", "0", "a", " ", "\xff", "\0", "HTTP/1.1 200") });
  const value = fc.string({ unit: fc.constantFrom("a", "B", " ", "\t", ":", ",", "\xa0", "\xe9") });
  const replies = fc.record({
    status: fc.constantFrom(200, 404, 599),
    fields: fc.array(fc.tuple(fc.constantFrom("X-A", "x-a", "X-B"), value)),
    chunks: fc.array(bytes.filter(Boolean)),
    framing: fc.constantFrom("length", "chunks", "close"),
    sizes: fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 }),
  });
  const property = fc.asyncProperty(replies, async ({ status, fields, chunks, framing, sizes }) => {
    const chunked = chunks.map((chunk) => `${chunk.length.toString(16)};a=b\r\n${chunk}\r\n`).join("");
    const rest = {
      length: `Content-Length: ${chunks.join("").length}\r\n\r\n${chunks.join("")}`,
      chunks: `Transfer-Encoding: chunked\r\n\r\n${chunked}0\r\nX-Trailer: 1\r\n\r\n`,
      close: `\r\n${chunks.join("")}`,
    };
    served = `HTTP/1.1 ${status} Why\r\n${fields.map((field) => `${field.join(":")}\r\n`).join("")}${rest[framing]}`;
    const [reply] = await once(request(origin, { agent: false }).end(), "response");
    const headers = Object.entries(reply.headersDistinct).map(([name, values]) => [name, values.join(", ")]);
    expect(await read(served, { sizes })).toEqual({
      status: reply.statusCode,
      headers: Object.fromEntries(headers),
      body: (await buffer(reply)).toString("latin1"),
      keepsAlive: true,
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

const OK = "HTTP/1.1 200 OK\r\n";
const BODY = "Content-Length: 2\r\n\r\nok";
const CHUNKED = `${OK}Transfer-Encoding: chunked\r\n\r\n`;
const typed = (...types) => `${OK}${types.map((type) => `Content-Type: ${type}\r\n`).join("")}${BODY}`;

test.each([
  [
    "an unasked 100 and 103",
    `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Hints\r\nA: 1\r\n\r\n${OK}A: 2\r\n${BODY}`,
    { a: "2" },
  ],
  ["a folded header", `${OK}A: one;\r\n  two\r\n\tthree\r\n${BODY}`, { a: "one; two three" }],
  ["bare line feeds", `${CHUNKED}2\r\nok\r\n0\r\n\r\n`.replaceAll("\r", ""), {}],
  ["a control character", `${OK}Location: /a\x01b\x7f\r\n${BODY}`, { location: "/a%01b%7F" }],
  [
    "one in a cookie",
    `${OK}Set-Cookie: a=\0b\r\nSet-Cookie: b=1\r\nSet-Cookie: c=2\r\n${BODY}`,
    { "set-cookie": "b=1\nc=2" },
  ],
  ["padded chunk sizes", `${CHUNKED} 0001 \r\no\r\n1\t;x\r\nk\r\n00  \r\n\r\n`, {}],
  ["no line after the last chunk", `${CHUNKED}2\r\nok\r\n0\r\n`, {}],
  ["spaces round a name and a value", `${OK}A \t:  b \t\r\nContent-Length: 2 \r\n\r\nok`, { a: "b" }],
  ["a space after a value", `${OK}A: b \r\n${BODY}`, { a: "b" }],
  ["a protocol in lower case", OK.toLowerCase() + BODY, {}],
  ["a header that objects have", `${OK}Constructor: a\r\n${BODY}`, { constructor: "a" }],
  ["lines that are no headers", `${OK}no colon\r\n: no name\r\na b: c\r\n${BODY}`, {}],
  ["a bare status line after stray bytes", `\r\n\xef\xbb\xbfhttp/1.1  200\r\n${BODY}`, {}],
  ["a repeated length", `${OK}Content-Length: 2, 2\r\n${BODY}`, { "content-length": "2" }],
  ["a length that is no number", `${OK}Content-Length: -1\r\n\r\nok`, {}],
  ["a length beside chunks", `${OK}Content-Length: 1\r\nTransfer-Encoding: Chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n`, {}],
  ["more than its length", `${OK}${BODY}<!-- 3 ms -->`, {}],
  ["two types", typed("text/plain; charset=gbk", "text/html"), { "content-type": "text/html" }],
  ["two types on a line", typed("text/plain, text/html;a=b"), { "content-type": "text/html;a=b" }],
  ["a type twice", typed("text/html;charset=gbk", "text/html", "*/*", ""), { "content-type": "text/html;charset=gbk" }],
  ["two locations", `${OK}Location: /a\r\nLocation: /b\r\n${BODY}`, { location: "/a" }],
  ["two robots tags", `${OK}X-Robots-Tag: a: none\r\nX-Robots-Tag: all\r\n${BODY}`, { "x-robots-tag": "a: none\nall" }],
])("a reply with %s is read", async (_, reply, headers) => {
  for (const heard of [await read(reply), await read(reply, { sizes: [1] })])
    expect([heard, heard.error]).toMatchObject([{ status: 200, body: "ok", headers }, undefined]);
});

test.each([
  ["another protocol", "SSH-2.0\r\n", /malformed/],
  ["a bare page", "<p>hi", /malformed/],
  ["no status", `HTTP/1.1 OK\r\n${BODY}`, /malformed/],
  ["a switch of protocols", "HTTP/1.1 101 Switching\r\n\r\n", /malformed/],
  ["two lengths", `${OK}Content-Length: 1\r\n${BODY}`, /malformed/],
  ["chunks that are none", `${CHUNKED}<html>\n`, /malformed/],
  ["an overlong chunk", `${CHUNKED}1\r\nok\r\n0\r\n\r\n`, /malformed/],
  ["endless headers", OK + "A: b\r\n".repeat(400), /maxHeaderBytes/],
  ["endless 100s", "HTTP/1.1 100 Continue\r\n\r\n".repeat(100), /maxHeaderBytes/],
  ["endless trailers", `${CHUNKED}0\r\n${"A: b\r\n".repeat(400)}`, /maxHeaderBytes/],
])("%s is refused", async (_, reply, cause) => {
  expect((await read(reply)).error).toMatch(cause);
});

test.each([OK + BODY, `${CHUNKED}1\r\no\r\n1\r\nk\r\n0\r\n`])("%j is cut short wherever it is cut", async (reply) => {
  for (const length of times(reply.length)) expect((await read(reply.slice(0, length))).error).toMatch(/cut short/);
});

test("the lines between many chunks do not count as headers", async () => {
  expect((await read(`${CHUNKED}${"1\r\na\r\n".repeat(1000)}0\r\n\r\n`)).body).toHaveLength(1000);
});

test.each([
  ["HTTP/1.1 304 Same\r\nContent-Length: 9\r\n\r\n", true],
  ["HTTP/1.1 204 None\r\nContent-Length: 9\r\n\r\n", true],
  [`${OK}Connection: Close\r\n${BODY}`, false],
  [`HTTP/1.0 200 OK\r\n${BODY}`, false],
  [`HTTP/1.0 200 OK\r\nConnection: Keep-Alive\r\n${BODY}`, true],
  [`${OK}${BODY}${OK}${BODY}`, false],
])("after %j, the connection is kept: %s", async (reply, keepsAlive) => {
  expect(await read(reply)).toMatchObject({ keepsAlive, error: undefined });
});
