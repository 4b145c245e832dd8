#!/usr/bin/env node
// The command's peak memory on 32 pages of 30 MB that are all asked for at once. It needs GNU time.
// usage, from the project's root, after a build: bench/large.mjs [FLAG...]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";

const PAGES = 32;
const row = '<div class="row"><h3>A product</h3><p>Some <b>words</b> about it, and more of them.</p></div>\n';
const page = Buffer.from(`<title>Large</title>${row.repeat(30e6 / row.length)}`);

const server = createServer(({ url }, response) =>
  url.startsWith("/page/") ? response.setHeader("content-type", "text/html").end(page) : response.writeHead(404).end(),
).listen(0, "127.0.0.1");
await once(server, "listening");

const urls = Array.from({ length: PAGES }, (_, n) => `http://127.0.0.1:${server.address().port}/page/${n}`);
const command = [process.execPath, "node_modules/.bin/crawl", ...urls, "--from", "links", "--per-host", PAGES];
const timed = ["-f", "wall %e s, cpu %U + %S s, peak %M kB", ...command, ...process.argv.slice(2)];
[process.exitCode] = await once(spawn("/usr/bin/time", timed, { stdio: ["ignore", "ignore", "inherit"] }), "exit");
server.close();
