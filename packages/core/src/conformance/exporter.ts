import type { Tables } from "../contract/frontier.ts";
import type { Awaitable } from "../contract/page.ts";
import type { Extension, Plugin } from "../contract/plugin.ts";
import { createEngine } from "../engine.ts";
import { memoryTables } from "../frontier/memory-tables.ts";
import { broken, compare, failing, type Item, TEXT, under } from "./exporter-rules.ts";
import { type ConformanceCase, suiteOf } from "./suite.ts";

/** An exporter with one empty destination. */
export interface ExporterSubject {
  /** A plugin that exports to the destination. It is called for each run. */
  plugin: () => Plugin<Item>;
  /** What a reader of the destination sees. */
  read: () => Awaitable<Item[]>;
  /** Whether it keeps a position, and so must repeat nothing after a crash. Default: false. */
  exactlyOnce?: boolean;
  /** Whether each crawl adds to the destination, as to a table, and so must keep earlier crawls' items. Default: false. */
  appends?: boolean;
}

const itemsUpTo = (count: number): Item[] =>
  Array.from({ length: count }, (_, n) => ({ url: `http://site.test/${n}`, text: TEXT }));
const EARLIER = "http://site.test/earlier";

const noNetwork: Extension = {
  name: "no-network",
  stage: "transport",
  fetch: async ({ url }) => ({ url, status: 200, headers: {}, body: new Uint8Array() }),
};

function crawl(
  subject: ExporterSubject,
  pages: number,
  more: Plugin<Item>[] = [],
  make = (url: string): Item[] => [{ url, text: TEXT }],
): Promise<unknown> {
  const logger = { debug() {}, info() {}, warn() {} };
  return createEngine<Item>({ handlers: { parse: ({ url }) => make(url) }, logger })
    .use([noNetwork, subject.plugin(), ...more])
    .run(itemsUpTo(pages).map(({ url }) => url));
}

/** Makes frontiers that share one stored state. Each fails after `flushes` synced flushes, as if it had been killed. */
function fragileState(): (flushes: number) => Extension {
  const saved: Parameters<Tables["put"]>[] = [];
  return (flushes) => ({
    name: "fragile-state",
    frontier({ onTables }) {
      const tables = memoryTables();
      const unsaved: typeof saved = [];
      let left = flushes;
      for (const put of saved) tables.put(...put);
      return onTables({
        ...tables,
        durable: true,
        put: (...put) => unsaved.push(put) && tables.put(...put),
        async flush(sync) {
          left -= Number(sync);
          if (left < 0) throw new Error("killed");
          for (const put of unsaved.splice(0)) saved.push(put);
        },
        close: async ({ over }) => ({ resumable: !over }),
      });
    },
  });
}

const CASES: Record<string, (subject: ExporterSubject) => Promise<void>> = {
  async "writes every item once, with its text intact"(subject) {
    const found = await under("write", () => crawl(subject, 200).then(() => subject.read()));
    compare(found, itemsUpTo(200), { missing: "write", repeated: "once" });
  },
  async "leaves a readable output when there are no items"(subject) {
    const found = await under("empty", () => crawl(subject, 1, [], () => []).then(() => subject.read()));
    if (found.length > 0) throw broken("empty", `It has ${found.length} items.`);
  },
  async "loses no other item to one that cannot be serialised"(subject) {
    const cycle: { url: string; text: unknown } = { url: "http://site.test/cycle", text: "" };
    cycle.text = cycle;
    await under("reject", () => crawl(subject, 3, [], (url) => [cycle as Item, { url, text: TEXT }]));
    const rest = (await under("reject", () => subject.read())).filter(({ url }) => url !== cycle.url);
    compare(rest, itemsUpTo(3), { missing: "reject", repeated: "once" });
  },
  async "keeps an earlier run's items when a later run fails"(subject) {
    await under("write", () => crawl(subject, 3));
    const other: Plugin<Item> = { name: "broken", exporter: { write: () => Promise.reject(new Error("broken")) } };
    await failing("failure", crawl(subject, 1, [other]), /broken/);
    compare(await under("failure", () => subject.read()), itemsUpTo(3), { missing: "failure" });
  },
  async "loses nothing when a crawl dies between the export and the commit, and with a position repeats nothing"(
    subject,
  ) {
    const earlier = subject.appends ? [{ url: EARLIER, text: TEXT }] : [];
    if (subject.appends) await under("write", () => crawl(subject, 1, [], () => earlier));
    const state = fragileState();
    for (const flushes of [1, 1]) await failing("resume", crawl(subject, 2500, [state(flushes)]), /killed/);
    const found = await under("resume", () => crawl(subject, 2500, [state(Infinity)]).then(() => subject.read()));
    const isEarlier = ({ url }: Item): boolean => url === EARLIER;
    compare(found.filter(isEarlier), earlier, { missing: "earlier", repeated: "once" });
    const rest = found.filter((item) => !isEarlier(item));
    compare(rest, itemsUpTo(2500), { missing: "resume", repeated: subject.exactlyOnce ? "position" : undefined });
  },
};

/**
 * The checks that every exporter should pass, run on a real engine with no network. `prepare` is called for each.
 *
 * ```ts
 * const suite = exporterSuite(() => {
 *   const table = newTable();
 *   return { plugin: () => toTable(table), read: () => table.rows() };
 * });
 * for (const { name, run } of suite) test(name, run);
 * ```
 */
export function exporterSuite(prepare: () => Awaitable<ExporterSubject>): ConformanceCase[] {
  return suiteOf(CASES, async (check) => check(await prepare()));
}
