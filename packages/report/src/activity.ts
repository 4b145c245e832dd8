import type { Context, Events } from "@crawl/core";
import { Timings } from "./timings.ts";

const SAVE_EVERY_SECONDS = 0.25;

interface Pattern {
  pattern: string;
  pages: number;
  skipped: number;
  example: string;
}

/** How a crawl went, for any report: its timings over all its runs, and its largest URL patterns. */
export class Activity {
  readonly timings = new Timings();
  patterns: readonly Pattern[] = [];

  /** Takes up the timings of earlier runs, and gives the listeners that go on with them. */
  async listen({ stats, storage }: Context) {
    Object.assign(this.timings, await storage.get("timings"));
    let savedAt = 0;
    return {
      response: ({ response }: Events["response"]): void => {
        this.timings.note(stats.elapsedSeconds, response.latencyMs);
        if (stats.elapsedSeconds - savedAt < SAVE_EVERY_SECONDS) return;
        savedAt = stats.elapsedSeconds;
        storage.set("timings", this.timings);
      },
      patterns: ({ largest }: { largest: Pattern[] }): void => {
        this.patterns = largest;
      },
    };
  }
}
