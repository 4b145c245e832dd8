import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { crawl } from "../../../../test/command.ts";
import { crawlWith } from "../../../../test/engine.ts";
import { describeWith } from "../../../../test/programs.ts";
import { html, scratch, serve } from "../../../../test/support.ts";

const line = (...fields) => fields.join("\t");
const SID = line("shop.test", "FALSE", "/", "FALSE", 0, "sid", "made-up");
const lookup = (_, __, answer) => answer(null, "127.0.0.1", 4);

function fileOf(content) {
  const file = scratch("cookies.txt");
  writeFileSync(file, content);
  return file;
}

async function sentWith(content, hosts = ["shop.test"]) {
  const site = await serve({ "*": ({ headers }) => `${headers.host.split(":")[0]}: ${headers.cookie}` });
  const urls = hosts.map((host) => site.origin.replace("127.0.0.1", host));
  const handlers = { parse: ({ body }) => Buffer.from(body).toString() };
  const { items, warnings } = await crawlWith(urls, { cookieFile: fileOf(content), lookup, handlers });
  return [...items.sort(), ...warnings];
}

describeWith("curl")("curl", () => {
  test("the command sends what curl sends from a file that curl wrote", async () => {
    const cookies = ["a=1; HttpOnly", "b=; Max-Age=999", 'c="x y"', "d=1; Path=/elsewhere"];
    const site = await serve({ "/in": { headers: { "set-cookie": cookies } }, "/": "" });
    const file = scratch("cookies.txt");
    await promisify(execFile)("curl", ["--noproxy", "*", "-c", file, `${site.origin}/in`, site.origin]);
    await crawl("get", site.origin, "--cookies", file);
    const [curls, ours] = site.hitsOn("/").map(({ headers }) => headers.cookie.split("; ").sort());
    expect([ours, ours.length]).toEqual([curls, 3]);
  });
});

test.each([
  ["a byte order mark and CRLF", `\ufeff# Netscape HTTP Cookie File\r\n\r\n${SID}\r\n`],
  ["UTF-16", Buffer.from(`\ufeff${SID}\r\n`, "utf16le")],
  ["spaces for tabs", SID.replaceAll("\t", "   ")],
  ["another case", `#HttpOnly_${SID.replace("shop", "SHOP").replaceAll("FALSE", "false")}`],
  ["an expiry with a fraction", SID.replace("\t0", "\t99999999999.5")],
])("a file with %s is read", async (_, content) => {
  expect(await sentWith(content)).toEqual(["shop.test: sid=made-up"]);
});

test("domain, path, security and expiry hold", async () => {
  const lines = [
    SID,
    line(".shop.test", "TRUE", "/", "FALSE", 0, "wide", "1"),
    line("shop.test", "FALSE", "/a", "FALSE", 0, "path", "1"),
    line("shop.test", "FALSE", "/", "TRUE", 0, "secure", "1"),
    line("shop.test", "FALSE", "/", "FALSE", 1, "expired", "1"),
  ];
  expect(await sentWith(lines.join("\n"), ["shop.test", "www.shop.test", "myshop.test"])).toEqual([
    "myshop.test: undefined",
    "shop.test: sid=made-up; wide=1",
    "www.shop.test: wide=1",
  ]);
});

test.each([
  ["", /holds no cookie/],
  [SID.replace("\t0", "\t1"), /no cookie that has not expired/],
  [SID.replace("shop", "other"), /no cookie for the hosts/],
])("%j is of no use, and gets a warning", async (content, warning) => {
  expect(await sentWith(content)).toEqual(["shop.test: undefined", expect.stringMatching(warning)]);
});

test.each([
  ['[{"name":"sid","value":"made-up"}]', /is JSON/],
  [`${SID}\nsid=made-up`, /^(?!.*made-up).*line 2/],
])("%j is refused", async (content, cause) => {
  await expect(sentWith(content)).rejects.toThrow(cause);
});

test("a missing file, and one with cookies turned off, are refused", async () => {
  const { origin } = await serve({});
  await expect(crawlWith(origin, { cookieFile: scratch("none") })).rejects.toThrow(/none cannot be read/);
  expect(() => crawlWith(origin, { cookieFile: fileOf(SID), cookies: false })).toThrow(/turned off/);
});

test("a resumed crawl keeps what the server has changed, until the file is changed", async () => {
  const site = await serve({ "/": { headers: { "set-cookie": "sid=renewed" }, body: html("", "/a", "/b") }, "*": "" });
  const file = fileOf(SID.replace("shop.test", "127.0.0.1"));
  const args = [site.origin, "--from", "links", "--no-robots", "--cookies", file, "--state", scratch(), "--max-pages"];
  await crawl(...args, 1);
  await crawl(...args, 2);
  writeFileSync(file, line("127.0.0.1", "FALSE", "/", "FALSE", 0, "sid", "fresh"));
  await crawl(...args, 3);
  expect(site.hits.map(({ headers }) => headers.cookie)).toEqual(["sid=made-up", "sid=renewed", "sid=fresh"]);
});
