import type { Content, Dom } from "../dom/dom.ts";
import { QUIET_MS, type Scene, until } from "./waiting.ts";

/** What a step did: brought something new, went back to what was there before, or nothing. */
export type Change = "more" | "undone" | "none";

const POLL_MS = 60;
/** A page that is never quiet, as one that polls, is not waited on for longer. */
const LONGEST_MS = 10_000;

/** Tells whether clicking or scrolling still brings anything. */
export class Changes {
  readonly #scene: Scene;
  readonly #dom: Dom;
  readonly #seen = new Set<number>();
  #largest = 0;

  constructor(scene: Scene, dom: Dom) {
    this.#scene = scene;
    this.#dom = dom;
  }

  /** Takes a step, and waits for the page to grow: while it loads, and at least `patienceMs`, but not past `endsAt`. */
  async after(step: () => Promise<unknown>, patienceMs: number, endsAt: number): Promise<Change> {
    const { subrequests, settings } = this.#scene;
    const before = this.#note(await this.#content());
    const began = performance.now();
    await step();
    const start = performance.now();
    let now = before;
    /** The first quiet moment. A later change that adds nothing is more likely a clock's than this step's. */
    let answer: Content | undefined;
    await until(async () => {
      const last = now;
      now = await this.#content();
      const waited = performance.now() - start;
      if (performance.now() >= endsAt || waited >= Math.max(LONGEST_MS, patienceMs)) return true;
      // New rows may have taken the place of as many others.
      const hasMore = now.size > this.#largest || now.turns > before.turns;
      const isSteady = now.size === last.size && (now.size > this.#largest || now.hash === last.hash);
      if (hasMore && isSteady && subrequests.isQuiet(POLL_MS, began)) return true;
      if (hasMore) return waited >= settings.settleMs && subrequests.isQuiet(0, began);
      if (waited < QUIET_MS || !subrequests.isQuiet(QUIET_MS, began)) return false;
      answer ??= now;
      return waited >= patienceMs;
    }, POLL_MS);
    const { hash } = answer ?? before;
    const isNew = now.size > this.#largest || now.turns > before.turns || !this.#seen.has(hash);
    this.#note(now);
    if (isNew) return "more";
    return now.hash !== before.hash && now.hash === hash ? "undone" : "none";
  }

  /** A captured response counts as content, even if the page shows none of it. */
  async #content(): Promise<Content> {
    const content = await this.#dom.content();
    return { ...content, size: content.size + (this.#scene.capture?.count ?? 0) };
  }

  #note(content: Content): Content {
    this.#seen.add(content.hash);
    this.#largest = Math.max(this.#largest, content.size);
    return content;
  }
}
