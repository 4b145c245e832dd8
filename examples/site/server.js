// The demo site: a small shop with a blog, a members' shop and feeds. `node examples/site/server.js` keeps it running.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { routesFor } from "./routes.js";

const TYPES = { xml: "application/xml", gz: "application/gzip", txt: "text/plain", csv: "text/csv" };

/** Serves the site on loopback, and gives its address. */
export async function serveDemoSite(port = 0) {
  const server = createServer(async (request, response) => {
    const route = routes[request.url] ?? { status: 404, body: "Not found" };
    const reply = typeof route === "function" ? route(request, await text(request)) : route;
    const type = TYPES[request.url.split(".").pop()] ?? "text/html; charset=utf-8";
    response.writeHead(reply.status ?? 200, { "content-type": type, ...reply.headers }).end(reply.body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const routes = routesFor(origin);
  return { origin, close: () => server.close().closeAllConnections() };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log((await serveDemoSite(Number(process.argv[2] ?? 8080))).origin);
}
