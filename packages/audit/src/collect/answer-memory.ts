import type { Context, Page } from "@crawl/core";
import type { RecordStore } from "./records.ts";
import type { Urls } from "./urls.ts";

/** In the lasting storage, before a URL. The number is the format's version. */
const PREFIX = "answer 1 ";

interface Answer {
  at: number;
  status: number;
  /** The URLs that it was redirected to, in order. */
  via: string[];
}

/** Remembers other hosts' good answers from one audit to the next. A bad one is never kept, so it is asked for again. */
export class AnswerMemory {
  readonly #lasting: Context["lasting"];
  readonly #records: RecordStore;
  readonly #urls: Urls;
  readonly #answers = new Map<string, Answer>();

  private constructor({ lasting }: Context, records: RecordStore, urls: Urls) {
    this.#lasting = lasting;
    this.#records = records;
    this.#urls = urls;
  }

  static async open(context: Context, records: RecordStore, urls: Urls, maxAgeMs: number): Promise<AnswerMemory> {
    const memory = new AnswerMemory(context, records, urls);
    const stale: string[] = [];
    for await (const [key, answer] of context.lasting.entries<Answer>(PREFIX)) {
      // The folder may come from a machine whose clock is ahead.
      if (Math.abs(Date.now() - answer.at) < maxAgeMs) memory.#answers.set(key.slice(PREFIX.length), answer);
      else stale.push(key);
    }
    for (const key of stale) context.lasting.delete(key);
    return memory;
  }

  keep(url: string, { status, request }: Page): void {
    const via = [...(request.redirects ?? []), request].slice(1).map((hop) => hop.url);
    this.#lasting.set(PREFIX + url, { at: Date.now(), status, via } satisfies Answer, request);
  }

  /** Records the remembered answer as this audit's own, and tells whether there is one. */
  recall(url: string): boolean {
    const answer = this.#answers.get(url);
    if (!answer) return false;
    const hops = [url, ...answer.via].map((each) => this.#urls.idOf(each));
    const end = hops.pop() as number;
    this.#records.set("check", hops[0] ?? end, {
      hops: hops.length > 0 ? hops : undefined,
      end,
      status: answer.status,
    });
    return true;
  }
}
