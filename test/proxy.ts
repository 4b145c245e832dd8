import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { listen, onCleanup, scratch } from "./support.ts";

/** A proxy that forwards and tunnels, always to loopback, and lists what it was asked for. With `keys`, it speaks TLS. */
export async function serveProxy(keys = undefined) {
  const [asked, credentials] = [[], []];
  const server = (keys ? createSecureServer(keys) : createServer()).on("request", (request, response) => {
    asked.push(request.url);
    credentials.push(request.headers["proxy-authorization"]);
    const { port, pathname, search } = new URL(request.url);
    const options = {
      host: "127.0.0.1",
      port,
      path: pathname + search,
      method: request.method,
      headers: request.headers,
      agent: false,
    };
    request.pipe(
      forward(options, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))).on("error", () =>
        response.destroy(),
      ),
    );
  });
  server.on("connect", (request, client) => {
    asked.push(`CONNECT ${request.url}`);
    credentials.push(request.headers["proxy-authorization"]);
    const upstream = connect(request.url.split(":")[1], "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    client
      .on("close", () => upstream.destroy())
      .pipe(upstream.on("error", () => client.destroy()))
      .pipe(client);
  });
  return { url: `${keys ? "https" : "http"}://127.0.0.1:${await listen(server)}`, asked, credentials };
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Runs a program until the test ends, and gives its host and port once it listens. */
async function startProgram(name, argsFor) {
  const port = await freePort();
  const child = spawn(name, argsFor(port), { stdio: "ignore" });
  onCleanup(() => child.kill("SIGKILL"));
  for (let tries = 0; tries < 400; tries++) {
    const socket = connect(port, "127.0.0.1");
    const listens = await once(socket, "connect").catch(() => sleep(25));
    socket.destroy();
    if (listens) return `127.0.0.1:${port}`;
  }
  throw new Error(`${name} did not start`);
}

export const startMicrosocks = (...args) =>
  startProgram("microsocks", (port) => ["-i", "127.0.0.1", "-p", port, ...args]);

export const startTinyproxy = (...settings) =>
  startProgram("tinyproxy", (port) => {
    const file = scratch("tinyproxy.conf");
    writeFileSync(file, [`Port ${port}`, "Listen 127.0.0.1", ...settings, ""].join("\n"));
    return ["-d", "-c", file];
  });
