import type { Frontier, Shelf, Write } from "../contract/frontier.ts";
import type { Storage } from "../contract/plugin.ts";
import type { Request } from "../contract/request.ts";

/**
 * Plugins' storage. It buffers writes until the next commit, and reads from that buffer before it asks the frontier.
 */
export class Ledger {
  readonly #frontier: Frontier;
  #pending = new Map<string, Write>();
  #committing = new Map<string, Write>();
  readonly #tied = new Map<string, (() => void)[]>();

  readonly #onError: (error: unknown) => void;

  constructor(frontier: Frontier, onError: (error: unknown) => void) {
    this.#onError = onError;
    this.#frontier = frontier;
  }

  storage(shelf: Shelf, owner: string): Storage {
    const prefix = `${JSON.stringify(owner)} `;
    const write = (key: string, value: string | undefined, during: Request | undefined): void => {
      const entry = { shelf, key: prefix + key, value };
      if (!during && this.#frontier.sharedId) this.#send(entry);
      else if (!during) this.#put(entry);
      else this.tie(during, () => this.#put(entry));
    };
    return {
      get: async (key) => {
        const id = shelf + prefix + key;
        const written = this.#pending.get(id) ?? this.#committing.get(id);
        const value = written ? written.value : await this.#frontier.read(shelf, prefix + key);
        return value === undefined ? undefined : JSON.parse(value);
      },
      set: (key, value, during) => write(key, JSON.stringify(value), during),
      delete: (key, during) => write(key, undefined, during),
      entries: (start = "") => this.#entries(shelf, prefix + start, prefix.length),
    };
  }

  /** Keeps a change back until a request finishes. */
  tie({ id }: Request, change: () => void): void {
    if (!this.#tied.get(id)?.push(change)) this.#tied.set(id, [change]);
  }

  /** Lets the changes that waited for a request join the next commit, or drops them. */
  untie(id: string, keep: boolean): void {
    if (keep) for (const change of this.#tied.get(id) ?? []) change();
    this.#tied.delete(id);
  }

  /** Returns the writes for the next commit. They stay readable from here until `committed` is called. */
  take(): Write[] {
    this.#committing = this.#pending;
    this.#pending = new Map();
    return [...this.#committing.values()];
  }

  /** Forgets the writes that `take` returned, now that the frontier has them. */
  committed(): void {
    this.#committing = new Map();
  }

  #put(write: Write): void {
    this.#pending.set(write.shelf + write.key, write);
  }

  /**
   * In a shared crawl, stores a write at once. Another worker may take this page's links straight away, and needs its
   * cookies.
   */
  #send(write: Write): void {
    this.#frontier.commit({ finished: [], writes: [write], counts: new Map() }).catch(this.#onError);
  }

  async *#entries<T>(shelf: Shelf, prefix: string, cut: number): AsyncIterable<[string, T]> {
    const written = new Map([...this.#committing, ...this.#pending].filter(([id]) => id.startsWith(shelf + prefix)));
    for await (const [key, value] of this.#frontier.scan(shelf, prefix)) {
      if (!written.has(shelf + key)) yield [key.slice(cut), JSON.parse(value)];
    }
    for (const { key, value } of written.values()) if (value !== undefined) yield [key.slice(cut), JSON.parse(value)];
  }
}
