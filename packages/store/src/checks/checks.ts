import type { Hooks, Plugin } from "@crawl/core";
import { watchItems } from "./evidence.ts";
import { checkOptions, type VerdictOptions, verdictHooks } from "./verdict.ts";

/**
 * Holds a run that looks broken, so that it replaces no good output. With a `store` it compares the run with the last
 * good one. An incremental crawl takes the same options as `incremental({ checks })` instead.
 *
 * ```ts
 * engine.use(store("state/shop")).use(checks({ minItems: 100, require: "price" }));
 * ```
 */
export function checks<Item = unknown>(options: VerdictOptions = {}): Plugin<Item> {
  checkOptions(options);
  return {
    name: "checks",
    newLinksOnly: true,
    copyItems: !options.accept,
    async setup(context) {
      const { hooks, evidence } = await watchItems(context);
      const { judge, afterCrawl, onStart } = await verdictHooks(context, options, evidence);
      return {
        ...hooks,
        judge,
        afterCrawl: (result) => [hooks.afterCrawl?.(result, context), afterCrawl(result, context)],
        on: { ...hooks.on, start: ({ seeds }) => onStart(seeds) },
      } as Hooks<Item>;
    },
  };
}
