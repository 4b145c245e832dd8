import { randomUUID } from "node:crypto";
import type { Context } from "@crawl/core";

const KEY = "generation";

/**
 * A value that changes with each log-in by any worker. It shows whether a request was sent under a session since
 * replaced.
 */
export class Generation {
  readonly #context: Context;
  #own = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  async current(): Promise<string> {
    const { shared, storage } = this.#context;
    const others = shared ? await storage.get<string>(KEY) : "";
    return `${this.#own} ${others}`;
  }

  advance(): void {
    this.#own++;
    if (this.#context.shared) this.#context.storage.set(KEY, randomUUID());
  }
}
