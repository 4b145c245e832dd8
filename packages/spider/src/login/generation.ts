import { randomUUID } from "node:crypto";
import type { Context } from "@crawl/core";

const KEY = "generation";

/** Changes with each log-in, any worker's too, and so tells whether an answer is to a session that has been replaced. */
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
