import { once } from "node:events";
import { politeness } from "@crawl/core";
import { crawlWith } from "../../../../test/engine.ts";
import { serveRaw } from "../../../../test/raw-server.ts";
import { times } from "../../../../test/support.ts";

const lookup = (_, __, answer) => answer(null, "127.0.0.1", 4);

async function serveCounting() {
  const site = { open: new Set(), peak: 0 };
  site.origin = await serveRaw((socket, { nth }) => {
    if (nth === 1) site.open.add(socket.on("end", () => site.open.delete(socket)));
    site.peak = Math.max(site.peak, site.open.size);
    socket.write("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n");
  });
  site.hosts = (count) => times(count, (n) => site.origin.replace("127.0.0.1", `host${n}.test`));
  return site;
}

test("idle connections are capped, however many hosts there are", async () => {
  const site = await serveCounting();
  const { items } = await crawlWith(site.hosts(400), { lookup, plugins: politeness({ concurrency: 8 }) });
  expect([items.length, site.peak < 100]).toEqual([400, true]);
});

test("hosts share the connections to a proxy", async () => {
  const [site, proxy] = [await serveCounting(), await serveCounting()];
  const { items } = await crawlWith(site.hosts(100), { proxy: proxy.origin, plugins: politeness({ concurrency: 4 }) });
  expect([items.length, proxy.peak]).toEqual([100, 4]);
});

test("an idle connection is closed while the crawl goes on", async () => {
  const site = await serveCounting();
  const parse = async () => (await once([...site.open][0], "end")).length;
  expect((await crawlWith(site.origin, { handlers: { parse } })).stats.pages).toBe(1);
});
