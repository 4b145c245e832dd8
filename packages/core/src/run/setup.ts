import { attempt, Bus, type Member } from "../bus/bus.ts";
import { nearMisses } from "../bus/near-misses.ts";
import type { Plugin } from "../contract/plugin.ts";
import { Batch } from "./admission.ts";
import { contextOf, type Phase } from "./context.ts";
import { Network } from "./network.ts";
import { connect, type Foundation, type Parts } from "./parts.ts";
import { initOf } from "./requests.ts";
import { checkedSeedOf, type Seed } from "./seeds.ts";

/** Sets a run's plugins up, and holds back what they ask for until all their hooks are known. */
export class Setup<Item> {
  /** The seeds that plugins added. */
  readonly added: Seed[] = [];
  readonly #foundation: Foundation;
  readonly #startUrls: readonly Seed[];
  readonly #declared: (Member<Item> & { hooks: Plugin<Item> })[];
  /** For each plugin that is set up, its own hooks and those that it returned. */
  readonly #ready: Member<Item>[][] = [];
  readonly #started: Promise<void>[] = [];
  readonly #handlerNames: Parameters<Phase["checkHandlers"]>[0][] = [];
  #phase: Phase;
  #bus: Bus<Item>;

  constructor(foundation: Foundation, plugins: readonly Plugin<Item>[], startUrls: readonly Seed[]) {
    this.#foundation = foundation;
    this.#startUrls = startUrls;
    this.#declared = plugins.map((plugin) => ({
      name: plugin.name,
      hooks: plugin,
      stage: plugin.stage,
      pagesOnly: plugin.pagesOnly ?? false,
      newLinksOnly: plugin.newLinksOnly ?? false,
      context: contextOf(plugin.name, foundation, () => this.#phase),
    }));
    this.#bus = new Bus(this.#declared);
    this.#phase = this.#duringSetup();
  }

  /** What has been set up so far, and is to be disposed of even if the rest fails. */
  get members(): Member<Item>[] {
    return this.#ready.flat();
  }

  /** Until every `setup` has returned, it has only the hooks that are declared on the plugins themselves. */
  get bus(): Bus<Item> {
    return this.#bus;
  }

  async run(): Promise<Parts<Item>> {
    await this.#from(0).finally(() => Promise.allSettled(this.#started));
    const parts = connect(this.#foundation, this.members);
    this.#bus = parts.bus;
    this.#phase = duringCrawl(parts);
    for (const names of this.#handlerNames) parts.bus.checkHandlers(names);
    this.#announceSeeds(parts.bus);
    return parts;
  }

  /** Sets up the plugins from this one on, unless that has begun already. */
  #from(index: number): Promise<void> {
    this.#started[index] ??= Promise.resolve().then(async () => {
      const member = this.#declared[index];
      if (!member) return;
      const { name, hooks, stage, pagesOnly, newLinksOnly, context } = member;
      const returned = await attempt(name, "setup", () => hooks.setup?.(context));
      const more = (returned && returned !== hooks ? [returned] : []).map((own) => ({
        name,
        hooks: own,
        stage: own.stage ?? stage,
        pagesOnly: own.pagesOnly ?? pagesOnly,
        newLinksOnly: own.newLinksOnly ?? newLinksOnly,
        context,
      }));
      this.#ready[index] = [member, ...more];
      for (const each of [member, ...more])
        for (const warning of nearMisses(name, each.hooks)) context.logger.warn(warning);
      await this.#from(index + 1);
    });
    return this.#started[index];
  }

  #announceSeeds(bus: Bus<Item>): void {
    const named = this.added.filter(({ init }) => init.from === undefined);
    for (const { event } of [...this.#startUrls, ...named]) bus.emit("seed", event);
  }

  #duringSetup(): Phase {
    return {
      capacity: this.#bus.capacity,
      hooks: this.#bus.hooks,
      commit: async () => {},
      add: async (targets) => {
        for (const target of targets) this.added.push(checkedSeedOf(target));
      },
      emit: (name, event) => this.#bus.emit(name, event as never),
      checkHandlers: (names) => void this.#handlerNames.push(names),
      // The transport may come later in the list than the plugin that fetches.
      fetch: async (plugin, request) => {
        await this.#from(this.#declared.findIndex(({ name }) => name === plugin) + 1);
        const { members } = this;
        const bus = new Bus(members);
        this.#announceSeeds(bus);
        return new Network({ members, bus, counters: this.#foundation.control.counters, inFlight: [] }).sideFetch(
          request,
        );
      },
    };
  }
}

const duringCrawl = <Item>(parts: Parts<Item>): Phase => ({
  capacity: parts.bus.capacity,
  hooks: parts.bus.hooks,
  async commit() {
    await parts.committer.commit();
    if (parts.control.hasThrown) throw parts.control.ending?.error;
  },
  async add(targets, parent) {
    const batch = new Batch(parts, parent);
    for (const target of targets) batch.add(initOf(target));
    await batch.flush();
  },
  emit: (name, event) => parts.bus.emit(name, event as never),
  checkHandlers: (names) => parts.bus.checkHandlers(names),
  fetch: (_, request) => parts.network.sideFetch(request),
});
