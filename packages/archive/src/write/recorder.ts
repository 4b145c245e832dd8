import { randomBytes } from "node:crypto";
import { dirname } from "node:path";
import type { Context, ExportStart, Fetched, Next, RawReply, Request, RequestInit, Skip, Wire } from "@crawl/core";
import { messageOf, optionError } from "../errors.ts";
import { withSuffix } from "../names.ts";
import { Capture } from "./capture.ts";
import { type Position, WarcFiles } from "./files.ts";
import { type Original, unaskedRevisit } from "./revisits.ts";
import { tap } from "./tap.ts";

const POSITION = "position";
const UNWRITTEN = "unwritten ";
const HOPS = "hops ";

const FOR_THE_ARCHIVE = { resource: true, handler: null, markupOnly: false };

type Entry = Capture | Original;

/**
 * Records one run. A request's exchanges are written when it finishes, and the archive's new end is committed along
 * with it. A resumed crawl cuts the archive back to that end, so it holds the exchanges of just the finished requests.
 */
export class Recorder {
  readonly #context: Context;
  readonly #settings: { path: string; maxBytes: number; incremental: boolean };
  /** For each request in progress, by its id. A side fetch has no entry, and is written as soon as it is over. */
  readonly #held = new Map<string, Entry[]>();
  /** The side fetches that other plugins made during their set-up. */
  readonly #early: Entry[] = [];
  #files: WarcFiles | undefined;
  #isClosed = false;
  #error: unknown;

  constructor(context: Context, settings: { path: string; maxBytes: number; incremental: boolean }) {
    this.#context = context;
    this.#settings = settings;
  }

  async open({ sharedId }: ExportStart): Promise<void> {
    const { storage, logger, provided, resumed } = this.#context;
    const { path: given, maxBytes, incremental } = this.#settings;
    const named = Object.values(provided("fileNames")).reduce((name, fill) => fill(name), given);
    const path = sharedId === undefined ? named : withSuffix(named, `worker-${randomBytes(4).toString("hex")}`);
    const position = sharedId === undefined && resumed ? await storage.get<Position>(POSITION) : undefined;
    try {
      const files = new WarcFiles(path, maxBytes);
      if (!position) files.begin(incremental);
      else if (!files.resume(position)) {
        logger.warn(`${path} is not as this crawl left it, so it may lack the pages that were fetched earlier.`);
        files.begin(true);
      }
      this.#files = files;
    } catch (error) {
      throw optionError(`Cannot write ${path}: ${messageOf(error)}`);
    }
    this.#write(this.#early.splice(0));
  }

  /** Fetches again, for the archive alone, what finished in an earlier run while the archive could not be written. */
  async makeUp(): Promise<void> {
    const { storage, add, resumed, shared } = this.#context;
    if (!resumed || shared) return;
    for await (const [key, init] of storage.entries<RequestInit>(UNWRITTEN)) {
      await add({ ...init, dedupe: false, ...FOR_THE_ARCHIVE });
      storage.delete(key);
    }
  }

  async fetch(request: Request, next: Next): Promise<Fetched> {
    // A plugin may have a request pass the hooks again.
    const entries = this.#held.get(request.id) ?? [];
    this.#held.set(request.id, entries);
    if (request.redirects && this.#context.resumed && !this.#context.shared) await this.#makeUpHops(request);
    const fetched = await next(request);
    if ("skip" in fetched && fetched.skip === "unchanged" && entries.length === 0) {
      const original = await this.#originalOf(request);
      if (original) entries.push(original);
    }
    return fetched;
  }

  /** A redirect can reach the queue on the disk ahead of a commit, so a kill may have cost the record of a hop. */
  async #makeUpHops({ id, redirects = [], session }: Request): Promise<void> {
    const { storage, add } = this.#context;
    const written = (await storage.get<number>(HOPS + id)) ?? 0;
    for (const [index, { url, method, status }] of redirects.entries()) {
      if (index < written || method !== "GET") continue;
      await add({
        url,
        session,
        from: url,
        key: `${HOPS}${index} ${id}`,
        handleStatuses: [status],
        ...FOR_THE_ARCHIVE,
      });
    }
  }

  async tap(request: Request, send: Parameters<Wire>[1]): Promise<RawReply | Skip> {
    const held = this.#held.get(request.id);
    // That is how a log-in is sent, and the probes of a host that is down.
    if (!held && request.cache === false) return send(request);
    const original = this.#settings.incremental ? await this.#originalOf(request) : undefined;
    const date = new Date().toISOString();
    const reply = await send(request);
    if ("skip" in reply) return reply;
    const capture = new Capture(request, date, reply, this.#folder, original);
    held?.push(capture);
    const tapped = await tap(reply, capture);
    if (held) return tapped;
    const unwritten = [capture];
    const abort = (): void => {
      tapped.abort();
      if (unwritten.length > 0) this.#write(unwritten.splice(0));
    };
    return { ...tapped, abort };
  }

  /** Writes the exchange of a request that goes back to the queue, as `next`, for another hop or try. */
  requeue(request: Request, next: Request): void {
    const { storage, shared } = this.#context;
    if (this.#writeHeld(request) && next.redirects && !shared) storage.set(HOPS + request.id, next.redirects.length);
  }

  finish(request: Request): void {
    if (this.#writeHeld(request) || (request.method ?? "GET") !== "GET") return;
    const { url, session, headers } = request;
    this.#context.storage.set(UNWRITTEN + request.id, { url, session, headers });
  }

  sync(): Promise<undefined> | undefined {
    return this.#files?.sync();
  }

  publish(): void {
    this.#files?.publish();
    this.#context.logger.info(`Wrote ${this.#files?.names.join(", ")}`);
  }

  /** What is still held is of requests that were abandoned, and will be sent again. */
  close(resumable: boolean): void {
    this.#isClosed = true;
    for (const entries of [...this.#held.values(), this.#early]) release(entries);
    this.#files?.close(resumable);
  }

  get #folder(): string {
    return dirname(this.#files?.names[0] ?? this.#settings.path);
  }

  #originalOf({ url, method = "GET" }: Request): Promise<Original | undefined> | undefined {
    return method === "GET" ? this.#context.lasting.get<Original>(this.#context.keyOf({ url })) : undefined;
  }

  #writeHeld({ id }: Request): boolean {
    const entries = this.#held.get(id) ?? [];
    this.#held.delete(id);
    return entries.length === 0 || this.#write(entries);
  }

  #write(entries: Entry[]): boolean {
    const { storage, lasting, keyOf, shared, stop } = this.#context;
    if (!this.#files) return Boolean(this.#early.push(...entries));
    try {
      if (this.#isClosed || this.#error) return false;
      const made = entries.map((entry) =>
        entry instanceof Capture ? entry.records() : ([[unaskedRevisit(entry)]] as const),
      );
      this.#files.append(made.flatMap(([records]) => records));
      if (!shared) storage.set(POSITION, this.#files.position);
      if (this.#settings.incremental)
        for (const [, original] of made) if (original) lasting.set(keyOf({ url: original.url }), original);
      return true;
    } catch (error) {
      this.#error = error;
      stop("warc", { failure: `Cannot write ${this.#files.names.at(-1)}: ${messageOf(error)}` });
      return false;
    } finally {
      release(entries);
    }
  }
}

function release(entries: readonly Entry[]): void {
  for (const entry of entries) {
    if (!(entry instanceof Capture)) continue;
    entry.end("unspecified");
    entry.payload.close();
  }
}
