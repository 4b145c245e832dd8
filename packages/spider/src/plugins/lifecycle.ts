import type { Failure, Plugin, Result } from "@crawl/core";

/** A spider's callbacks. All are awaited. An error in `onItem` or `onError` is a warning. */
export interface Lifecycle<Item> {
  /** Before the first request. If it throws, so does the run. */
  onStart?: (start: { resumed: boolean }) => unknown;
  /** For each item. Calls may overlap, and a page is committed only when its calls have ended. To change or drop items, use a plugin's `item` hook. */
  onItem?: (item: Item) => unknown;
  /** For each URL that was given up on. */
  onError?: (failure: Failure) => unknown;
  /** After the outputs are written, unless the run throws. */
  onClose?: (result: Result) => unknown;
}

/**
 * The plugin that calls a spider's callbacks. If the run `withholds` its items, `onItem` gets them only after it is
 * judged.
 */
export function lifecycle<Item>(
  { onStart, onItem, onError, onClose }: Lifecycle<Item>,
  withholds: boolean,
): Plugin<Item> {
  return {
    name: "lifecycle",
    async setup({ resumed, logger }) {
      await onStart?.({ resumed });
      let closed: Result | undefined;
      const pending: Promise<unknown>[] = [];
      const track = (returned: unknown): unknown => {
        if (typeof Object(returned).then !== "function") return undefined;
        const call = Promise.resolve(returned);
        pending.push(call);
        return call;
      };
      const settle = (): Promise<unknown> => Promise.allSettled(pending.splice(0));
      const tell = (item: Item): Promise<unknown> =>
        (async () => onItem?.(item))().catch((err: Error) =>
          logger.warn(`onItem failed: ${err?.message ?? err}`, { err }),
        );
      const afterVerdict = { write: (items: Item[]) => Promise.all(items.map(tell)) };
      return {
        // The calls are awaited in an exporter, so that a slow callback slows the crawl instead of filling memory.
        exporter: onItem && (withholds ? afterVerdict : { write: settle, publish: settle }),
        afterCrawl: settle,
        on: {
          item: onItem && !withholds ? ({ item }) => track(onItem(item)) : undefined,
          fail: (failure) => failure.counted && track(onError?.(failure)),
          close(result) {
            closed = result;
          },
        },
        dispose: () => settle().then(() => closed && onClose?.(closed)),
      };
    },
  };
}
