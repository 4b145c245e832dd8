import { createHash, type Hash } from "node:crypto";
import { STATUS_CODES } from "node:http";
import type { RawReply, Request } from "@crawl/core";
import { isSecretRequestHeader, isSecretResponseHeader, targetOf, withoutPasswords } from "../secrets.ts";
import { Payload } from "./payload.ts";
import { digestOf, newId, spell, type WarcRecord } from "./record.ts";
import { type Original, revisitFields } from "./revisits.ts";

/** Why a body is not whole, as WARC-Truncated says it. */
export type Cut = "length" | "time" | "disconnect" | "unspecified";

const DENSE_TYPE = /^(?:image\/(?!svg)|video\/|audio\/|font\/woff|application\/(?:.*zip|pdf|octet-stream))/i;

function responseHead({ status, statusText, headers }: RawReply): Buffer {
  let head = `HTTP/1.1 ${status} ${statusText || (STATUS_CODES[status] ?? "")}\r\n`;
  for (const [name, value] of headers) {
    if (isSecretResponseHeader(name)) continue;
    // The body is kept without its chunked framing. Common Crawl renames the header in the same way.
    head += `${/^transfer-encoding$/i.test(name) ? "X-Crawler-Transfer-Encoding" : name}: ${value}\r\n`;
  }
  return Buffer.from(`${head}\r\n`, "latin1");
}

function requestBlock({ method = "GET", headers = {}, body }: Request, url: string): Buffer {
  const [, host, path] = /^\w+:\/\/([^/]*)(.*)/s.exec(url) ?? [];
  const content = Buffer.from(body ? withoutPasswords(body) : "");
  let head = `${method} ${path} HTTP/1.1\r\nhost: ${headers.host ?? host}\r\n`;
  for (const name in headers)
    if (name !== "host" && name !== "content-length" && !isSecretRequestHeader(name))
      head += `${name}: ${headers[name]}\r\n`;
  if (body) head += `content-length: ${content.length}\r\n`;
  return Buffer.concat([Buffer.from(`${head}\r\n`, "latin1"), content]);
}

/** One exchange, from the arrival of its headers until it is written. */
export class Capture {
  readonly request: Request;
  readonly payload: Payload;
  readonly #reply: RawReply;
  readonly #date: string;
  readonly #original: Original | undefined;
  readonly #head: Buffer;
  readonly #hashes: [block: Hash, payload: Hash];
  #isOpen = true;
  #cut: Cut | undefined = "unspecified";

  /** `original` is what an earlier run archived for the same URL. */
  constructor(request: Request, date: string, reply: RawReply, folder: string, original: Original | undefined) {
    this.request = request;
    this.payload = new Payload(folder);
    this.#reply = reply;
    this.#date = date;
    this.#original = original;
    this.#head = responseHead(reply);
    this.#hashes = [createHash("sha1").update(this.#head), createHash("sha1")];
  }

  header(name: string): string | undefined {
    return this.#reply.headers.findLast(([each]) => each.length === name.length && each.toLowerCase() === name)?.[1];
  }

  add(chunk: Buffer): void {
    if (!this.#isOpen) return;
    this.payload.add(chunk);
    for (const hash of this.#hashes) hash.update(chunk);
  }

  /** Only the first call counts. */
  end(cut?: Cut): void {
    if (this.#isOpen) this.#cut = this.payload.size === Number(this.header("content-length")) ? undefined : cut;
    this.#isOpen = false;
  }

  /** The request's record and the response's; and if later runs can refer to the response, what they need for that. */
  records(): [records: WarcRecord[], original?: Original] {
    this.end("unspecified");
    const { request, payload } = this;
    const [url, id, date, digest] = [targetOf(request.url), newId(), this.#date, spell(this.#hashes[1])];
    const start = requestBlock(request, url);
    const fieldsOf = (type: string, own: string, message: string): WarcRecord["fields"] => ({
      "WARC-Type": type,
      "WARC-Record-ID": own,
      "WARC-Date": date,
      "WARC-Target-URI": url,
      "Content-Type": `application/http; msgtype=${message}`,
    });
    const asked = fieldsOf("request", newId(), "request");
    asked["WARC-Concurrent-To"] = id;
    asked["WARC-Block-Digest"] = digestOf(start);

    const { status } = this.#reply;
    const isWhole = status === 200 && !this.#cut && (request.method ?? "GET") === "GET";
    const original = this.#original;
    if (original && (status === 304 || (isWhole && digest === original.digest))) {
      const profile = status === 304 ? "server-not-modified" : "identical-payload-digest";
      const fields = { ...fieldsOf("revisit", id, "response"), ...revisitFields(original, profile, this.#head) };
      return [
        [
          { fields: asked, start },
          { fields, start: this.#head },
        ],
      ];
    }
    const fields = fieldsOf("response", id, "response");
    fields["WARC-Block-Digest"] = spell(this.#hashes[0]);
    fields["WARC-Payload-Digest"] = digest;
    fields["WARC-Truncated"] = this.#cut;
    const isDense =
      /gzip|br|zstd|deflate/i.test(this.header("content-encoding") ?? "") ||
      DENSE_TYPE.test(this.header("content-type") ?? "");
    const records = [
      { fields: asked, start },
      { fields, start: this.#head, payload, isDense },
    ];
    return [records, isWhole ? { url, id, date, digest } : undefined];
  }
}
