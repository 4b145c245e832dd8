import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { politeness } from "@crawl/core";
import { crawlWith } from "../../../../test/engine.ts";
import { serveRaw } from "../../../../test/raw-server.ts";
import { html, pathsOf, serve, times } from "../../../../test/support.ts";

const handlers = { parse: (page) => Buffer.from(page.body).toString() };
const reply = (body) => `HTTP/1.1 200 OK\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
const inTurn = { retries: 0, plugins: politeness({ perHost: 1 }) };

test("any method and body are sent, to the URL as written, with its credentials", async () => {
  const site = await serve({
    "*": async (request) => `${request.method} ${request.url} ${await text(request)} ${request.headers.authorization}`,
  });
  const url = `${site.origin.replace("//", "//a:b%21@")}/x?`;
  expect((await crawlWith({ url, method: "PUT", body: "é" }, { handlers })).items).toEqual([
    `PUT /x? é Basic ${btoa("a:b!")}`,
  ]);
});

test.each([
  [{}, undefined],
  [{ method: "POST" }, "0"],
  [{ method: "DELETE", body: "é" }, "2"],
])("%j declares the length %s", async (request, length) => {
  const site = await serve({ "*": "" });
  await crawlWith({ url: site.origin, ...request, headers: { Host: "shop.test", "X-A": "\xe9" } });
  const [{ headers }] = site.hits;
  expect([headers["content-length"], headers.host, headers["x-a"]]).toEqual([length, "shop.test", "\xe9"]);
});

test.each([
  { headers: { a: "made-up\r\nb: 2" } },
  { headers: { a: "made-up\u010a" } },
  { headers: { "a\r\nb": "1" } },
  { method: "GET / HTTP/1.1\r\n" },
])("%j is never sent", async (request) => {
  const site = await serve({ "*": "" });
  const { failures } = await crawlWith({ url: site.origin, ...request });
  expect([failures, site.hits]).toMatchObject([[{ permanent: true, error: { code: "CRAWL_BAD_REQUEST" } }], []]);
  expect(failures[0].reason).not.toMatch("made-up");
});

test("connections are kept alive, and one that the server dropped costs neither a page nor a retry", async () => {
  let reuses = 0;
  const origin = await serveRaw((socket, { nth }) => {
    if (nth === 1) socket.write(reply(html("", "/1", "/2", "/3")));
    else if (reuses++ % 2) socket.destroy();
    else socket.resetAndDestroy();
  });
  const { items } = await crawlWith(origin, inTurn);
  expect([pathsOf(items), reuses]).toEqual([["/", "/1", "/2", "/3"], 3]);
});

test("a reply that nobody asked for is not taken for the next", async () => {
  const sockets = [];
  const origin = await serveRaw((socket, { path }) => {
    sockets.push(socket);
    socket.write(reply(path));
  });
  async function parse(page) {
    if (page.url.endsWith("/a")) {
      sockets[0].write(reply("unasked"));
      await once(sockets[0], "close");
      page.follow("/b");
    }
    return handlers.parse(page);
  }
  expect((await crawlWith(`${origin}/a`, { handlers: { parse } })).items).toEqual(["/a", "/b"]);
});

test("the late tail of a reply costs the next page nothing", async () => {
  const origin = await serveRaw((socket, { nth, path }) => socket.write(nth > 1 ? "<!-- tail -->\n" : reply(path)));
  expect((await crawlWith([`${origin}/a`, `${origin}/b`], { ...inTurn, handlers })).items).toEqual(["/a", "/b"]);
});

test("a slow reader holds the server back, and the connection then serves again", async () => {
  const sockets = new Set();
  let [sent, sentUnread] = [0, 0];
  const site = await serve({
    async "*"(request, response) {
      sockets.add(request.socket);
      for (const _ of times(30))
        await new Promise((written) => response.write(Buffer.alloc(2 ** 20), () => written(sent++)));
      response.end();
    },
  });
  async function parse({ stream }) {
    await sleep(300);
    sentUnread ||= sent + 1;
    return (await text(stream)).length;
  }
  const urls = ["/a", "/b"].map((path) => ({ url: site.origin + path, stream: true }));
  const { items } = await crawlWith(urls, { ...inTurn, handlers: { parse } });
  expect([items, sentUnread < 25, sockets.size]).toEqual([[30 * 2 ** 20, 30 * 2 ** 20], true, 1]);
});

test.each([
  ["cut", "Content-Length: 200\r\n\r\nMoved", "end"],
  ["undecodable", "Content-Encoding: br\r\nContent-Length: 10\r\n\r\nplain text", "write"],
  ["malformed", "Transfer-Encoding: chunked\r\n\r\nMoved\n", "write"],
  ["never sent", "Content-Length: 200\r\n\r\n", "write"],
])("a redirect is followed though its body is %s", async (_, rest, how) => {
  const origin = await serveRaw((socket, { path }) =>
    socket[how](path === "/" ? `HTTP/1.1 301 Moved\r\nLocation: /to \r\n${rest}` : reply("")),
  );
  expect(pathsOf((await crawlWith(origin, { retries: 0 })).items)).toEqual(["/to"]);
});

test("a malformed reply is not retried, and one that is cut short is", async () => {
  const origin = await serveRaw((socket, { path }) => socket.end(path === "/cut" ? reply("ok").slice(0, -1) : "hi\n"));
  const { failures, stats } = await crawlWith([`${origin}/bad`, `${origin}/cut`]);
  expect([failures, stats.retries]).toMatchObject([
    [
      { reason: expect.stringMatching(/malformed/), permanent: true },
      { reason: expect.stringMatching(/cut short/), permanent: false },
    ],
    2,
  ]);
});

test("a request that a new connection drops is not sent again behind its retries' back", async () => {
  let received = 0;
  const origin = await serveRaw((socket) => ++received && socket.destroy());
  const { failures } = await crawlWith({ url: origin, method: "POST" }, inTurn);
  expect([failures.length, received]).toEqual([1, 1]);
});
