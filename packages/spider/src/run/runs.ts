import { createEngine, type Engine, type StartUrls, type Stats } from "@crawl/core";
import { assemble } from "../assemble.ts";
import type { AnyOptions } from "../options/options.ts";
import { openStartUrls } from "../options/start-urls.ts";

/** A spider's runs, of which there may be several at once. */
export class Runs {
  readonly #running = new Set<() => void>();
  #latest: Pick<Engine<unknown>, "stats"> | undefined;
  #pauses = 0;

  get stats(): Readonly<Stats> {
    this.#latest ??= createEngine();
    return this.#latest.stats;
  }

  pause(): void {
    this.#pauses++;
    for (const pause of this.#running) pause();
  }

  async prepare<Item>(options: AnyOptions<Item>): Promise<{ engine: Engine<Item>; startUrls: StartUrls }> {
    const pausesBefore = this.#pauses;
    const startUrls = await openStartUrls(options.startUrls);
    const engine = await assemble(options, Array.isArray(startUrls) ? startUrls : undefined);
    this.#latest = engine;
    engine.use({
      name: "spider",
      setup: () => {
        this.#running.add(engine.pause);
        if (this.#pauses > pausesBefore) engine.pause();
      },
      dispose: () => this.#running.delete(engine.pause),
    });
    return { engine, startUrls };
  }
}
