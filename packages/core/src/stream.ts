import type { Exporter } from "./contract/exporter.ts";
import type { Result } from "./contract/result.ts";
import { crawlError } from "./errors.ts";
import { Wakeup } from "./wakeup.ts";

/** Turns a run into a generator. A write ends only when the reader has taken its items, which holds the crawl back. */
export async function* streamOf<Item>(
  run: (exporter: Exporter<Item>) => Promise<Result>,
  leave: () => void,
): AsyncGenerator<Item, Result> {
  const wakeup = new Wakeup();
  const gone = (): Error => crawlError("EPIPE", "The reader left the loop.");
  let offered: { items: Item[]; taken: () => void; refused: (error: Error) => void } | undefined;
  let left = false;
  let over = false;
  const result = run({
    quietClose: true,
    write: (items) =>
      new Promise<void>((taken, refused) => {
        if (left) return refused(gone());
        offered = { items, taken, refused };
        wakeup.wake();
      }),
  });
  const ended = (): void => {
    over = true;
    wakeup.wake();
  };
  result.then(ended, ended);
  try {
    while (!over) {
      if (offered) {
        yield* offered.items;
        offered.taken();
        offered = undefined;
      } else await wakeup.wait();
    }
  } finally {
    left = true;
    if (!over) leave();
    offered?.refused(gone());
    await result;
  }
  return result;
}
