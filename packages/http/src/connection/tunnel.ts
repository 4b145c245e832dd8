import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import type { Socket } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import { httpError } from "../errors.ts";
import { isNoAnswer } from "../outage/signs.ts";
import { explain } from "../transport/causes.ts";
import { basicOf } from "../trust.ts";
import { hostOf, portOf } from "../url.ts";

export function proxyHeaders(proxy: URL): Record<string, string> {
  const basic = basicOf(proxy);
  return basic ? { "proxy-authorization": basic } : {};
}

export const proxyRefusal = (proxy: URL, detail: string): Error =>
  httpError("EPROXY", `The proxy refused the request (${proxy.host}: ${detail})`);

/** A failure to reach the proxy gets a code of its own, so that nobody takes it for a fault of the site. */
export function unreachable(proxy: URL, error: Error): Error {
  const message = `Cannot connect to the proxy ${proxy.host}: ${(explain(error) as Error).message}`;
  // Only a network error may pass. A certificate that is refused, for one, would be refused again.
  return httpError(isNoAnswer(error) ? "EPROXY" : "CRAWL_BAD_PROXY", message, error);
}

/** Asks the proxy at the other end of `socket` to join it to `target`. The proxy resolves the name, so none leaks. */
export async function tunnel(socket: Socket, proxy: URL, target: URL): Promise<void> {
  const ask = proxy.protocol.startsWith("socks") ? bySocks : byConnect;
  await ask(socket, proxy, target).catch((error: Error) => {
    throw proxyRefusal(proxy, error.message);
  });
}

async function byConnect(socket: Socket, proxy: URL, target: URL): Promise<void> {
  const path = `${target.hostname}:${portOf(target)}`;
  const asked = request({
    method: "CONNECT",
    path,
    headers: { host: path, connection: "keep-alive", ...proxyHeaders(proxy) },
    createConnection: () => socket,
    insecureHTTPParser: true,
  });
  const [{ statusCode = 0 }] = (await once(asked.end(), "connect")) as [IncomingMessage];
  if (statusCode < 200 || statusCode > 299) throw new Error(`HTTP ${statusCode}`);
}

async function bySocks(socket: Socket, proxy: URL, target: URL): Promise<void> {
  const { SocksClient } = (await import("socks")).default;
  if (socket.destroyed) throw new Error("it closed the connection");
  const [userId, password] = [percentDecode(proxy.username), percentDecode(proxy.password)];
  await SocksClient.createConnection({
    command: "connect",
    proxy: { type: 5, host: hostOf(proxy), port: portOf(proxy), userId, password },
    destination: { host: hostOf(target), port: portOf(target) },
    existing_socket: socket,
  });
}
