import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Capacity } from "@crawl/core";
import type { Redis } from "ioredis";
import { type Connection, redisError } from "./connection.ts";
import { SCRIPT } from "./script/script.ts";

/** Raise it, and migrate, whenever the keys or their values change shape. Format 2 only adds keys, such as queues of resources. */
const FORMAT = "2";
/** A finished job's large keys expire after this long, which gives the other workers time to end. Its totals stay. */
const KEEP_FINISHED_SECONDS = 3600;
/** A call blocks all of Redis, so no more steps are added to one that has this much JSON. */
const CHARACTERS_A_CALL = 200_000;

export type Ticket = [id: string, delayMs: number];

interface Reply {
  values: unknown[];
  /** New tickets. Lua encodes an empty list as an object. */
  issued: Ticket[] | object;
  size: number;
  open: number;
  behind: boolean;
  revision: number;
}

interface Step {
  json: string;
  resolve: (value: never) => void;
  reject: (error: unknown) => void;
}

export interface GateSettings {
  job: string;
  leaseMs: number;
  capacity: () => Capacity;
  /** Takes the tickets that BullMQ must now be given. */
  onTickets: (tickets: Ticket[]) => void;
}

/**
 * The client of the Lua script, which is called the gate because it decides when a request may start. One call is under
 * way at a time. Operations that are asked for meanwhile go together in the next call, as its steps. So they take effect
 * in order, even if a call has to be repeated.
 */
export class Gate {
  /** How many requests were unfinished at the last call. */
  size = 0;
  /** How many of those had a ticket. */
  open = 0;
  /** The script has work left over, so calls go on until it is done. */
  behind = false;
  /** How many commits had written to the storage at the last call. */
  revision = 0;
  repliedAt = -Infinity;
  readonly prefix: string;
  readonly #connection: Connection;
  readonly #client: Redis & { gate: (prefix: string, json: string) => Promise<string> };
  readonly #settings: GateSettings;
  readonly #worker = randomUUID();
  readonly #steps: Step[] = [];
  #serial = 0;
  #isSending = false;

  constructor(connection: Connection, settings: GateSettings) {
    connection.client.defineCommand("gate", { numberOfKeys: 1, lua: SCRIPT });
    this.prefix = `crawl:{${settings.job}}:`;
    this.#connection = connection;
    this.#client = connection.client as never;
    this.#settings = settings;
  }

  /** Connects, creates the job or checks its format, and tells whether it is over. */
  async join(): Promise<{ id: string; over: boolean }> {
    const meta = await this.#connection.open(async () => {
      await this.#client.hsetnx(`${this.prefix}meta`, "id", randomUUID());
      await this.#client.hsetnx(`${this.prefix}meta`, "format", FORMAT);
      if ((await this.#client.hget(`${this.prefix}meta`, "format")) === "1")
        await this.#client.hset(`${this.prefix}meta`, "format", FORMAT);
      return this.#client.hgetall(`${this.prefix}meta`);
    });
    this.size = Number(meta.size ?? 0);
    if (meta.format === FORMAT) return { id: meta.id ?? "", over: meta.over !== undefined };
    throw redisError(
      "CRAWL_STATE_FORMAT",
      `The job "${this.#settings.job}" has format ${meta.format}, and this version reads up to format ${FORMAT}. Use a newer Crawl, or another name.`,
    );
  }

  /** Runs one of the script's `ops`. Its value is `false` where Lua returns nothing. */
  call<T>(op: string, args: object = {}): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#steps.push({ json: JSON.stringify({ op, ...args }), resolve, reject });
      if (!this.#isSending) void this.#sendAll();
    });
  }

  markOver(): Promise<void> {
    return this.#connection.withRetries(async () => {
      await this.#client.hset(`${this.prefix}meta`, "over", 1);
      const large = ["seen", "noted", "hosts", "commits", "replies", "crawl"];
      await Promise.all(large.map((name) => this.#client.expire(this.prefix + name, KEEP_FINISHED_SECONDS)));
    });
  }

  async #sendAll(): Promise<void> {
    this.#isSending = true;
    while (this.#steps.length > 0 || this.behind) {
      await nextTurn();
      let characters = 0;
      const last = this.#steps.findIndex(({ json }) => {
        characters += json.length;
        return characters >= CHARACTERS_A_CALL;
      });
      const steps = this.#steps.splice(0, last + 1 || Infinity);
      try {
        const values = await this.#send(steps);
        for (const [index, step] of steps.entries()) step.resolve(values[index] as never);
      } catch (error) {
        this.behind = false;
        for (const step of steps) step.reject(error);
      }
    }
    this.#isSending = false;
  }

  async #send(steps: Step[]): Promise<unknown[]> {
    const { job, leaseMs, capacity, onTickets } = this.#settings;
    const { pages, items } = capacity();
    const quotas = { pages: pages < Infinity ? pages : undefined, items: items < Infinity ? items : undefined };
    const head = JSON.stringify({ worker: this.#worker, serial: ++this.#serial, leaseMs, ...quotas });
    const call = `${head.slice(0, -1)},"steps":[${steps.map(({ json }) => json).join(",")}]}`;
    const json = await this.#connection
      .withRetries(() => this.#client.gate(this.prefix, call))
      .catch((error: Error) => {
        const lost = `The job "${job}" has vanished from Redis: it was deleted, or Redis restarted without its append-only file.`;
        throw error.message.includes("JOBLOST") ? redisError("CRAWL_REDIS", lost) : error;
      });
    const reply = JSON.parse(json) as Reply;
    ({ size: this.size, open: this.open, behind: this.behind, revision: this.revision } = reply);
    this.repliedAt = performance.now();
    if (Array.isArray(reply.issued)) onTickets(reply.issued);
    return reply.values;
  }
}
