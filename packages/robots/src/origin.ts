import type { Context, Response } from "@crawl/core";
import { type Download, download } from "./download.ts";
import { type Policy, policyFor } from "./policy.ts";
import { readRecords } from "./records.ts";

/** RFC 9309 section 2.4. */
const CACHE_MS = 24 * 60 * 60 * 1000;
const FAILURE_MEMORY_MS = 60_000;
const FIRST_BACKOFF_MS = 1000;
const MAX_BACKOFF_MS = 30_000;
const LONG_DELAY_MS = 10_000;

/** The plugin's options, checked and with their defaults. */
export interface Settings {
  name: string;
  retries: number;
  maxBytes: number;
  maxDelayMs: number;
}

/** What is known of a robots.txt, and until when. */
export type Knowledge = { until: number } & (
  | { state: "known"; policy: Policy; delayMs: number }
  | { state: "retrying"; attempts: number }
  | { state: "failed"; message: string; code: string | undefined }
);

/** One origin's robots.txt, for one run. */
export class Origin {
  knowledge: Knowledge = { state: "retrying", attempts: 0, until: 0 };
  #loading: Promise<Response | undefined> | undefined;
  readonly #url: string;
  readonly #settings: Settings;
  readonly #context: Context;

  constructor(origin: string, settings: Settings, context: Context) {
    this.#url = `${origin}/robots.txt`;
    this.#settings = settings;
    this.#context = context;
  }

  /** The time to leave between two requests. */
  get delayMs(): number {
    return this.knowledge.state === "known" ? this.knowledge.delayMs : 0;
  }

  /** Fetches robots.txt again, once for all concurrent callers. Returns the response, unless the file was unreachable. */
  load(resource: boolean): Promise<Response | undefined> {
    this.#loading ??= this.#load(resource).finally(() => {
      this.#loading = undefined;
    });
    return this.#loading;
  }

  async #load(resource: boolean): Promise<Response | undefined> {
    const result = await download(this.#url, this.#settings.maxBytes, this.#context, resource);
    if (result.outcome === "unreachable") {
      this.knowledge = this.#afterFailure(result);
      return undefined;
    }
    const policy = result.outcome === "found" ? this.#read(result.response.body) : { rules: [] };
    this.knowledge = { state: "known", policy, delayMs: this.#cappedDelay(policy), until: Date.now() + CACHE_MS };
    return result.response;
  }

  #read(body: Uint8Array): Policy {
    const records = readRecords(body, this.#settings.maxBytes, (message) => this.#warn(message));
    // A copy, since the rules' strings are slices that would keep the whole file in memory.
    return structuredClone(policyFor(records, this.#settings.name));
  }

  #cappedDelay({ delaySeconds = 0 }: Policy): number {
    const { maxDelayMs } = this.#settings;
    if (maxDelayMs === 0) return 0;
    const askedMs = Math.round(delaySeconds * 1000);
    const asks = `it asks for ${askedMs / 1000} s between requests`;
    if (askedMs > maxDelayMs) this.#warn(`${asks}; waiting ${maxDelayMs / 1000} s, the most that maxDelayMs allows`);
    else if (askedMs > LONG_DELAY_MS) this.#warn(`${asks}, so this host will be slow to crawl`);
    return Math.min(askedMs, maxDelayMs);
  }

  #afterFailure({ cause, code, retryable, retryAfterMs }: Extract<Download, { outcome: "unreachable" }>): Knowledge {
    const before = this.knowledge;
    if (before.state === "known") {
      this.#context.logger.info(`Could not refresh ${this.#url}, so its earlier rules still apply: ${cause}`);
      return { ...before, until: Date.now() + FAILURE_MEMORY_MS };
    }
    const attempts = before.state === "retrying" ? before.attempts + 1 : 1;
    if (retryable && attempts <= this.#settings.retries) {
      const waitMs = Math.max(retryAfterMs, Math.min(FIRST_BACKOFF_MS * 2 ** (attempts - 1), MAX_BACKOFF_MS));
      if (waitMs > LONG_DELAY_MS) this.#warn(`${cause}; holding the host for ${Math.round(waitMs / 1000)} s`);
      return { state: "retrying", attempts, until: Date.now() + waitMs };
    }
    const tries = attempts > 1 ? ` in ${attempts} tries` : "";
    const message = `Could not read ${this.#url}${tries}: ${cause.trim().replace(/\.$/, "")}. Nothing there is fetched until it can be read.`;
    return { state: "failed", message, code, until: Date.now() + FAILURE_MEMORY_MS };
  }

  #warn(message: string): void {
    this.#context.logger.warn(`${this.#url}: ${message}`);
  }
}
