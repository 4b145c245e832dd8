import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { defineSpider } from "@crawl/spider";
import { WARCParser } from "warcio";
import { recordingLogger } from "./support.ts";

const base32 = (bytes) =>
  [
    ...BigInt(`0x${bytes.toString("hex")}`)
      .toString(32)
      .padStart(32, "0"),
  ]
    .map((digit) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[Number.parseInt(digit, 32)])
    .join("");
export const sha1 = (bytes) => `sha1:${base32(createHash("sha1").update(bytes).digest())}`;

/** A WARC file's records as warcio reads them, with every digest checked. */
export async function readRecords(file) {
  const records = [];
  for await (const record of new WARCParser(createReadStream(file), { parseHttp: false })) {
    const block = Buffer.from(await record.readFully());
    const end = block.indexOf("\r\n\r\n") + 4;
    const [type, url, field] = [record.warcType, record.warcTargetURI, (name) => record.warcHeader(name)];
    const [head, payload] = [block.toString("latin1", 0, end), block.subarray(end)];
    expect(field("WARC-Block-Digest")).toBe(sha1(block));
    if (type === "response") expect(field("WARC-Payload-Digest")).toBe(sha1(payload));
    records.push({ type, path: url?.slice(new URL(url).origin.length), field, head, payload });
  }
  return records;
}

/** Crawls links from an address, or with none from `replay` or the cache, and gives each page's path and heading. */
export async function keep(origin, options) {
  const logger = recordingLogger();
  const result = await defineSpider({
    startUrls: origin ? [origin] : [],
    rules: [{ handler: "parse", follow: true }],
    handlers: { parse: (page) => ({ url: page.url, name: page.css("h1").text() ?? "" }) },
    handleSignals: false,
    retryDelayMs: 1,
    logger,
    ...options,
  }).start();
  const pages = Array.from(result.items, ({ url, name }) => `${url.slice(new URL(url).origin.length)} ${name}`).sort();
  return { ...result, pages, warnings: logger.warnings };
}

export const typed = (type, body, headers) => ({ headers: { "content-type": type, ...headers }, body });
