import { attempt, type Member } from "../bus/bus.ts";
import type { Exporter } from "../contract/exporter.ts";
import type { Json } from "../contract/request.ts";
import type { Result } from "../contract/result.ts";
import { codeOf, messageOf } from "../errors.ts";

export type Positions = Record<string, Json | undefined>;

/**
 * An exporter with neither `publish` nor `sync`, such as stdout's, shows its items at once and cannot take them back.
 */
const showsAtOnce = <Item>({ publish, sync }: Exporter<Item>): boolean => !publish && !sync;

/** A run's exporters, called together. */
export class Outputs<Item> {
  /** Whether a plugin keeps the items out of sight until the run is judged. */
  readonly withholds: boolean;
  readonly copiesItems: boolean;
  readonly #all: [name: string, exporter: Exporter<Item>][];
  readonly #opened: [name: string, exporter: Exporter<Item>][] = [];
  readonly #quietCloses = new WeakSet<object>();

  constructor(members: readonly Member<Item>[]) {
    this.withholds = members.some(({ hooks }) => hooks.withhold);
    this.copiesItems = members.some(({ hooks }) => hooks.copyItems);
    this.#all = members.flatMap(({ name, hooks: { exporter } }) => (exporter ? [[name, exporter] as const] : []));
  }

  /** The names of the exporters that keep a position. A resumed crawl must have the same ones. */
  get positioned(): string[] {
    return this.#all.flatMap(([name, exporter]) => (exporter.sync ? name : [])).sort();
  }

  async open(positions: Positions, sharedId: string | undefined, onReject: (message: string) => void): Promise<void> {
    for (const [name, exporter] of this.#all) {
      const reject = (item: unknown, error: unknown): void => {
        const url = (item as { url?: unknown } | null)?.url;
        onReject(`${name} left out an item${typeof url === "string" ? ` of ${url}` : ""}: ${messageOf(error)}`);
      };
      await attempt(name, "exporter.open", () => exporter.open?.({ position: positions[name], sharedId, reject }));
      this.#opened.push([name, exporter]);
    }
  }

  /** Whether items must be stored for some exporter until the run is judged. */
  get mustStoreItems(): boolean {
    return this.withholds && this.#all.some(([, exporter]) => showsAtOnce(exporter));
  }

  /** Writes to every exporter. If `atOnce` is given, it writes only to those whose `showsAtOnce` has that value. */
  async write(items: Item[], atOnce?: boolean): Promise<void> {
    const isMeant = (exporter: Exporter<Item>): boolean => atOnce === undefined || showsAtOnce(exporter) === atOnce;
    await this.#each("write", (exporter) => isMeant(exporter) && exporter.write(items));
  }

  /** Whether an error is the EPIPE of an exporter whose reader may leave, as stdout's may. */
  isQuietClose(error: unknown): boolean {
    return this.#quietCloses.has(Object(error));
  }

  async sync(): Promise<Positions> {
    const positions: Positions = {};
    await this.#each("sync", async (exporter, name) => {
      positions[name] = await exporter.sync?.();
    });
    return positions;
  }

  publish(result: Result): Promise<void> {
    return this.#each("publish", (exporter) => exporter.publish?.(result));
  }

  salvage(result: Result): Promise<void> {
    return this.#each("salvage", (exporter) => exporter.salvage?.(result));
  }

  close(resumable: boolean): Promise<void> {
    return this.#each("close", (exporter) => exporter.close?.({ resumable }));
  }

  /** Waits for all before it throws, so that no exporter's calls overlap. */
  async #each(hook: string, call: (exporter: Exporter<Item>, name: string) => unknown): Promise<void> {
    const errors: Error[] = [];
    const calls = this.#opened.map(([name, exporter]) =>
      attempt(name, `exporter.${hook}`, () => call(exporter, name)).catch((error: Error) => {
        if (exporter.quietClose && codeOf(error) === "EPIPE") this.#quietCloses.add(error);
        errors.push(error);
      }),
    );
    await Promise.all(calls);
    if (errors.length > 0) throw errors.find((error) => !this.isQuietClose(error)) ?? errors[0];
  }
}
