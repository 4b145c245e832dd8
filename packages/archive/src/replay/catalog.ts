import { hash } from "node:crypto";
import type { Context } from "@crawl/core";
import { addressIn, type Exchange, exchangesOf } from "../read/exchanges.ts";
import { fieldOf } from "../read/head.ts";
import { type Place, Scan } from "../read/records.ts";
import type { Source } from "../read/source.ts";
import { targetOf, withoutPasswords } from "../secrets.ts";

/** Where the answer to one request is. */
export interface Entry extends Place {
  /** Its address, if it answered a GET with what may be a page; and its Content-Type, which a revisit may lack. */
  page: string | undefined;
  type: string | undefined;
  time: number;
  /** A whole, final answer is never displaced by one that is cut or says to try later. */
  isSound: boolean;
  /** For a revisit: the key of its body's digest, and that of the request which it refers to. */
  revisits?: [digest: string | undefined, request: string];
}

/** 72 bits of a digest. V8 copies a slice this short, so it keeps nothing else alive. */
const keyFor = (text: string): string => hash("sha1", text, "base64").slice(0, 12);

const ASSET_TYPE = /^(?:image|video|audio|font)\/|css|script/i;

const copyOf = (text: string): string => Buffer.from(text).toString();

/** What archives hold. It keeps a few numbers and the address of each page in memory, and no bodies. */
export class Catalog {
  readonly #context: Context;
  readonly #sources: Source[] = [];
  /** For each request, its latest answer; and its latest answer with a body, if that is another. */
  readonly #latest = new Map<string, Entry>();
  readonly #revisited = new Map<string, Entry>();
  readonly #byDigest = new Map<string, Entry>();

  /** One copy of each. */
  readonly #types = new Map<string, string>();

  constructor(context: Context) {
    this.#context = context;
  }

  async read(path: string): Promise<void> {
    const { logger, signal } = this.#context;
    const scan = new Scan(path);
    const unreadable: string[] = [];
    let count = 0;
    try {
      const records = scan.records((message) => logger.warn(message));
      for await (const exchange of exchangesOf(records, (url) => (unreadable[0] ??= url))) {
        this.#add(exchange);
        // Reading is synchronous, and would keep a signal waiting.
        if (++count % 500 === 0) await new Promise(setImmediate);
        if (signal.aborted) return;
      }
    } finally {
      this.#sources.push(...scan.sources);
    }
    for (const url of unreadable) logger.warn(`${path} has responses that are not HTTP, such as that of ${url}.`);
  }

  /** The latest record for a request, and the record that has its body. Gives nothing unless the archives hold both. */
  find(url: string, method: string, body = ""): [latest: Entry, original: Entry] | undefined {
    const latest = this.#latest.get(this.#keyOf(url, method, body));
    const original = latest && this.#originalOf(latest);
    return latest && original && [latest, original];
  }

  async *pages(): AsyncGenerator<{ url: string; type: string }> {
    for (const entry of this.#latest.values()) {
      // A revisit with no original is listed too, to be skipped with a reason.
      if (entry.page !== undefined) yield { url: entry.page, type: entry.type ?? this.#originalOf(entry)?.type ?? "" };
    }
  }

  /** How many revisits refer to a response that the archives lack. */
  get orphans(): number {
    let count = 0;
    for (const entry of this.#latest.values()) if (!this.#originalOf(entry)) count++;
    return count;
  }

  close(): void {
    for (const source of this.#sources) source.close();
  }

  #originalOf(entry: Entry): Entry | undefined {
    if (!entry.revisits) return entry;
    const [digest, request] = entry.revisits;
    if (digest !== undefined) return this.#byDigest.get(digest);
    return [this.#latest.get(request), this.#revisited.get(request)].find((each) => each && !each.revisits);
  }

  #keyOf(url: string, method: string, body: string): string {
    const canonical = this.#context.keyOf({ url: targetOf(url) });
    return keyFor(method === "GET" ? canonical : `${method} ${canonical} ${withoutPasswords(body)}`);
  }

  #add({ record, url, method, sent, status, headers, isRevisit }: Exchange): void {
    const { source, offset, end, fields } = record;
    if (status === 304 && !isRevisit) return;
    const key = this.#keyOf(url, method, sent);
    const isBare = status === 0 || status === 304;
    const type = fieldOf(headers, "content-type")?.split(";")[0] ?? "";
    if (!this.#types.has(type)) this.#types.set(copyOf(type), copyOf(type));
    const isPage = method === "GET" && (isBare || (status === 200 && !ASSET_TYPE.test(type)));
    const entry: Entry = {
      source,
      offset,
      end,
      page: isPage ? copyOf(targetOf(url)) : undefined,
      type: isBare ? undefined : this.#types.get(type),
      time: Date.parse(fieldOf(fields, "warc-date") ?? "") || 0,
      isSound: status < 500 && ![206, 408, 429].includes(status) && (isRevisit || !fieldOf(fields, "warc-truncated")),
    };
    const written = fieldOf(fields, "warc-payload-digest");
    const digest = written ? keyFor(written.toLowerCase()) : undefined;
    if (isRevisit) {
      // The digest of a 304 may be that of its own empty body.
      const isOfPage = !isBare || !/3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ/i.test(written ?? "");
      const target = addressIn(record, "warc-refers-to-target-uri");
      entry.revisits = [isOfPage ? digest : undefined, target ? this.#keyOf(target, method, sent) : key];
    } else if (digest !== undefined && (status === 200 || !this.#byDigest.has(digest)))
      this.#byDigest.set(digest, entry);

    const earlier = this.#latest.get(key);
    const isNewer = !earlier || (entry.isSound === earlier.isSound ? entry.time >= earlier.time : entry.isSound);
    const [winner, loser] = isNewer ? [entry, earlier] : [earlier, entry];
    this.#latest.set(key, winner);
    if (winner.revisits && loser && !loser.revisits && loser.time >= (this.#revisited.get(key)?.time ?? 0))
      this.#revisited.set(key, loser);
  }
}
