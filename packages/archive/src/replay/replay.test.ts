import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { keep, sha1 } from "../../../../test/archives.ts";

import { describeWith } from "../../../../test/programs.ts";
import { html, redirectTo, scratch, serve, times } from "../../../../test/support.ts";
import { readWarc } from "../index.ts";

let made = 0;
function record(type, path, block, fields = {}) {
  const all = {
    "WARC-Type": type,
    "WARC-Record-ID": `<urn:n:${++made}>`,
    "WARC-Date": "2026-01-01T00:00:00Z",
    ...fields,
  };
  const head = Object.entries({ ...all, "WARC-Target-URI": `http://site.test${path}`, "Content-Length": block.length });
  return Buffer.concat(
    [`WARC/1.0\r\n${head.map((field) => `${field.join(": ")}\r\n`).join("")}\r\n`, block, "\r\n\r\n"].map((part) =>
      Buffer.from(part),
    ),
  );
}
const reply = (body, head = "", status = "200 OK") =>
  Buffer.concat([Buffer.from(`HTTP/1.1 ${status}\r\nContent-Type: text/html\r\n${head}\r\n`), Buffer.from(body)]);
const page = (path, name, fields) => record("response", path, reply(html(name)), fields);
const chunked = (bytes, size) =>
  Buffer.concat([
    ...times(Math.ceil(bytes.length / size), (n) => bytes.subarray(n * size, (n + 1) * size)).flatMap((chunk) => [
      Buffer.from(`${chunk.length.toString(16)};x=y\r\n`),
      chunk,
      Buffer.from("\r\n"),
    ]),
    Buffer.from("0\r\n\r\n"),
  ]);

function fileOf(bytes) {
  const file = scratch("other.warc.gz");
  writeFileSync(file, bytes);
  return file;
}
const read = (bytes, options) => keep(undefined, { replay: fileOf(bytes), ...options });

const PACKINGS = {
  plain: (records) => Buffer.concat(records),
  "a member a record": (records) => Buffer.concat(records.map((each) => gzipSync(each))),
  "gzipped as a whole": (records) => gzipSync(Buffer.concat(records)),
};

describe.each(Object.entries(PACKINGS))("%s", (_, pack) => {
  test("other tools' spellings are read", async () => {
    const large = Buffer.from(`<!--${randomBytes(1_500_000).toString("hex")}-->${html("Large")}`);
    const { pages, warnings } = await read(
      pack([
        record("warcinfo", "", "software: other"),
        record(
          "response",
          "/chunked",
          reply(chunked(gzipSync(large), 70_000), "Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n"),
        ),
        record(
          "response",
          "/joined",
          reply(html("Joined"), "Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n"),
        ),
        record(
          "response",
          "/common",
          reply(html("Common"), "X-Crawler-Content-Encoding: br\r\nContent-Length: 999999999\r\n"),
        ),
        record("response", "/bare", `HTTP/2 200\ncontent-type: text/html\n\n${html("Bare")}`),
        record("resource", "/resource", html("Resource"), { "Content-Type": "text/html" }),
        page("/posted", "Posted", { "WARC-Record-ID": "<urn:post>" }),
        record("request", "/posted", "POST /posted HTTP/1.1\r\n\r\na=1", { "WARC-Concurrent-To": "<urn:post>" }),
        page("/first", "Same", { "WARC-Payload-Digest": sha1(html("Same")) }),
        record("revisit", "/second", reply(""), { "WARC-Payload-Digest": sha1(html("Same")) }),
        page("/news", "Later", { "WARC-Date": "2026-02-01T00:00:00Z" }),
        page("/news", "Earlier"),
        record("response", "/news", reply("Busy", "", "503 Busy"), { "WARC-Date": "2026-03-01T00:00:00Z" }),
        record("response", "/missing", reply("", "", "404 Not Found")),
      ]),
    );
    expect([pages.join(), warnings]).toEqual([
      "/bare Bare,/chunked Large,/common Common,/first Same,/joined Joined,/news Later,/resource Resource,/second Same",
      [],
    ]);
  });

  test("a file that is cut anywhere gives its sound records and a warning", async () => {
    const noise = (n) => `<!--${sha1(String(n))}${times(40, (m) => sha1(`${n} ${m}`))}-->`;
    const whole = pack(times(6, (n) => record("response", `/${n}`, reply(noise(n) + html(n)))));
    for (const share of [0.3, 0.55, 0.95]) {
      const { pages, warnings } = await read(whole.subarray(0, whole.length * share));
      expect(pages).toEqual(times(Math.floor(6 * share), (n) => `/${n} ${n}`));
      expect(warnings).toEqual([expect.stringMatching(/other.warc.gz is cut or damaged at byte \d+/)]);
    }
  });
});

test.each(["plain", "a member a record"])("damage in the middle costs one record: %s", async (packing) => {
  const [a, b, c] = ["a", "b", "c"].map((name) => PACKINGS[packing]([page(`/${name}`, name)]));
  // Where a gzip member is cut decides whether inflating it fails at once, or first makes nonsense of the next.
  for (let lost = 12; lost < b.length - 40; lost += 3) {
    const { pages, warnings } = await read(Buffer.concat([a, b.subarray(0, -lost), c]));
    expect([lost, pages, warnings.length]).toEqual([lost, ["/a a", "/c c"], 1]);
  }
});

test.each([
  ["", /is empty/],
  ["<html>", /is not a WARC file/],
  [gzipSync("url,title\n"), /is not a WARC file/],
  ["PK\x03\x04", /WACZ/],
])("a file of another kind is refused: %#", (bytes, message) => expect(read(bytes)).rejects.toThrow(message));

test("with no address, the filters choose among the pages, and robots.txt hides none", async () => {
  const records = [
    record("response", "/robots.txt", "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\n\r\nUser-agent: *\nDisallow: /"),
  ];
  const bytes = Buffer.concat([...records, ...times(2100, (n) => page(`/${n}`, n))]);
  expect((await read(bytes, { allow: /\/(?:7|2099)$/ })).pages).toEqual(["/2099 2099", "/7 7"]);
});

test.each([
  ["replay", "not-archived", (warc) => [{ warc }, { replay: warc }]],
  ["offline", "not-cached", (cacheDir) => [{ cacheDir }, { cacheDir, offline: true }]],
])("%s never asks the server or waits for it, and skips what it lacks", async (_, reason, optionsFor) => {
  const site = await serve({
    "/robots.txt": {
      headers: { "content-type": "text/plain" },
      body: "User-agent: *\nCrawl-delay: 50\nDisallow: /private",
    },
    "/": html("Home", "/old", "/private", "/later"),
    "/old": redirectTo("/new"),
    "/new": html("New"),
  });
  const [writing, reading] = optionsFor(scratch("site.warc.gz"));
  await keep(site.origin, {
    ...writing,
    obeyRobots: false,
    deny: /later|private/,
    startUrls: [site.origin, `${site.origin}/robots.txt`],
  });
  const asked = site.hits.length;
  const { pages, stats, warnings } = await keep(site.origin, { ...reading, delayMs: 3_600_000 });
  expect([pages, stats.skipped, warnings]).toEqual([["/ Home", "/new New"], { robots: 1, [reason]: 1 }, []]);
  expect([(await keep(undefined, reading)).pages, site.hits.length]).toEqual([pages, asked]);
});

test("in an archive of our own, a cut record is left out, and a damaged one fails", async () => {
  const site = await serve({ "*": ({ url }) => `<!--${randomBytes(2000).toString("hex")}-->${html(url, "/a", "/b")}` });
  const warc = scratch("site.warc.gz");
  await keep(site.origin, { warc, concurrency: 1, obeyRobots: false });
  const bytes = readFileSync(warc).subarray(0, -100);
  bytes[bytes.indexOf("HTTP/1.1 200") + 1000] ^= 1;
  const { pages, stats, warnings } = await read(bytes);
  expect([pages, stats.failures]).toEqual([["/a /a"], { CRAWL_BAD_ARCHIVE: 1 }]);
  expect(warnings[0]).toMatch(/is cut or damaged/);
});

test("the rest of the program gets its turns during a replay", async () => {
  let turns = 0;
  const parse = ({ url }) => {
    setImmediate(() => turns++);
    return { url, turns };
  };
  const archive = Buffer.concat(times(20, (n) => page(`/${n}`, "Page")));
  const { items } = await read(archive, { concurrency: 1, handlers: { parse } });
  expect(items.map((item) => item.turns)).toEqual(times(20, (n) => n));
});

test("readWarc lists responses with their decoded bodies", async () => {
  const listed = [];
  const file = fileOf(
    record("response", "/a", reply(gzipSync("Text"), "Content-Encoding: gzip\r\nLink: a\r\nLink: b\r\n")),
  );
  for await (const { url, status, headers, read: body } of readWarc(file))
    listed.push([url, status, headers.link, String(await body())]);
  expect(listed).toEqual([["http://site.test/a", 200, "a, b", "Text"]]);
});

describeWith("wget")("wget", () => {
  test("its archives replay", async () => {
    const site = await serve({
      "/": html("Home", "/old"),
      "/old": redirectTo("/caf%C3%A9"),
      "/caf%C3%A9": html("Café"),
    });
    const name = scratch("wget");
    const args = ["-qr", "--no-proxy", "--no-config", "--no-hsts", "--warc-file", name, "-P", scratch(), site.origin];
    await new Promise((resolve) => execFile("wget", args, resolve));
    const replay = `${name}.warc.gz`;
    for (const start of [site.origin, undefined])
      expect(await keep(start, { replay })).toMatchObject({ pages: ["/ Home", "/caf%C3%A9 Café"], warnings: [] });
  });
});
