import type { Exporter, Plugin } from "@crawl/core";

/** Gives a table's rows when the run has ended, or `undefined` if this run is not to write it. */
export type Rows = () => Iterable<unknown> | AsyncIterable<unknown> | undefined;

declare module "@crawl/core" {
  interface Provides {
    /** Tables to write beside the items, by the name of their output, in any of the formats. */
    tables?: Record<string, Rows>;
  }
}

const BATCH = 1000;

/** Makes an output's plugin write `rows` after the crawl, instead of the crawl's items. */
export function tableOutput(output: Plugin, rows: Rows): Plugin {
  return {
    name: `table ${output.name}`,
    async setup(context) {
      const hooks = (await output.setup?.(context)) ?? {};
      const exporter = hooks.exporter as Exporter<unknown>;
      const reject = (_: unknown, error: unknown): void =>
        context.logger.warn(`${output.name} left out a row: ${Object(error).message ?? error}`);
      // Opened now, so that a name that cannot be written is refused before the crawl.
      await exporter.open?.({ position: undefined, sharedId: undefined, reject });
      return {
        async afterCrawl(result) {
          const all = rows();
          if (!all) return;
          const batch: unknown[] = [];
          for await (const row of all) if (batch.push(row) === BATCH) await exporter.write(batch.splice(0));
          if (batch.length > 0) await exporter.write(batch);
          await exporter.publish?.({ ...result, paused: false, reason: "completed" });
        },
        async dispose() {
          await exporter.close?.({ resumable: false });
          await hooks.dispose?.();
        },
      };
    },
  };
}
