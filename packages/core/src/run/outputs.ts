import { attempt, type Member } from "../bus/bus.ts";
import type { Exporter } from "../contract/exporter.ts";
import type { Json } from "../contract/request.ts";
import type { Result } from "../contract/result.ts";
import { codeOf, messageOf } from "../errors.ts";

export type Positions = Record<string, Json | undefined>;

/** A run's exporters, called together. */
export class Outputs<Item> {
  readonly #all: [name: string, exporter: Exporter<Item>][];
  readonly #opened: [name: string, exporter: Exporter<Item>][] = [];
  readonly #quietCloses = new WeakSet<object>();

  constructor(members: readonly Member<Item>[]) {
    this.#all = members.flatMap(({ name, hooks: { exporter } }) => (exporter ? [[name, exporter] as const] : []));
  }

  /** Those that keep a position, and so must be there for the whole of a crawl. */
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

  async write(items: Item[]): Promise<void> {
    await this.#each("write", (exporter) => exporter.write(items));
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
