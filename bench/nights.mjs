#!/usr/bin/env node
// A listing of a million items, crawled on several nights: peak memory, and what a key costs when nothing has changed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";

const ITEMS = Number(process.argv[2] ?? 1_000_000);
const PER_PAGE = 100;
const folder = mkdtempSync(join(tmpdir(), "crawl-nights-"));
/** New products come first, and so move every other row. */
let added = 0;

const card = (n) => `<li class="card"><i>T-${n}</i><h2>Tea number ${n}</h2><b>$${10 + (Math.abs(n) % 90)}.00</b></li>`;
const list = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join("");
const server = createServer(({ url }, response) => {
  response.setHeader("content-type", url === "/sitemap.xml" ? "application/xml" : "text/html");
  if (url === "/robots.txt") return response.end();
  if (url !== "/sitemap.xml") return response.end(list(PER_PAGE, (n) => card(url.slice(1) * PER_PAGE + n - added)));
  const entries = list(ITEMS / PER_PAGE, (n) => `<url><loc>${origin}/${n}</loc></url>`);
  response.end(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${entries}</urlset>`);
});
await once(server.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${server.address().port}`;

async function night(label, state, ...flags) {
  const [usage, stats] = [join(folder, "usage"), join(folder, "stats.json")];
  const fields = ["sku=i", "name=h2", "price=b::number"].flatMap((field) => ["--field", field]);
  const crawl = [
    ...["packages/cli/bin/crawl.js", `${origin}/sitemap.xml`, "--from", "sitemap", "--each", ".card", ...fields],
    ...["--state", join(folder, state), "--incremental", "-o", join(folder, "feed.jsonl"), "--stats", stats, "-q"],
  ];
  const timed = ["-f", "%e %U %S %M", "-o", usage, process.execPath, ...crawl, ...flags];
  const [code] = await once(spawn("/usr/bin/time", timed, { stdio: "inherit" }), "exit");
  if (code !== 0) throw new Error(`${label} exited ${code}`);
  const [seconds, user, system, kilobytes] = readFileSync(usage, "utf8").split(" ").map(Number);
  const { changes } = JSON.parse(readFileSync(stats, "utf8")).stats;
  const cost = `${seconds} s, ${(user + system).toFixed(1)} s of CPU, ${Math.round(kilobytes / 1024)} MB`;
  console.log(`${label}: ${cost}, ${JSON.stringify(changes)}`);
  return seconds;
}

try {
  const key = ["--key", "sku"];
  await night("First night, no key", "plain");
  await night("First night, with a key", "keyed", ...key);
  const [plain, keyed] = [
    await night("Unchanged, no key", "plain"),
    await night("Unchanged, with a key", "keyed", ...key),
  ];
  console.log(`An unchanged night with a key takes ${(keyed / plain).toFixed(2)} times one without.`);
  added = 50;
  await night(
    "Half the rows on another page, with a snapshot",
    "keyed",
    ...key,
    "--snapshot",
    join(folder, "table.csv"),
  );
} finally {
  server.close();
  rmSync(folder, { recursive: true });
}
