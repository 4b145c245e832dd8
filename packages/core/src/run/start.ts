import type { Bus } from "../bus/bus.ts";
import type { Frontier, FrontierSetup, Write } from "../contract/frontier.ts";
import type { Plugin } from "../contract/plugin.ts";
import { LocalFrontier } from "../frontier/local.ts";
import { memoryTables } from "../frontier/memory-tables.ts";
import { countsAsPage } from "../roles.ts";
import { Batch } from "./admission.ts";
import { POSITIONS } from "./committer.ts";
import type { Control } from "./control.ts";
import { HELD, readHeld } from "./held.ts";
import { checkIdentity, digestOf, type Identity } from "./identity.ts";
import { Ledger } from "./ledger.ts";
import type { Foundation, Parts } from "./parts.ts";
import type { Seed } from "./seeds.ts";
import { writeAgain } from "./withheld.ts";

const IDENTITY = "identity";

/** `bus` gives the hooks that are known when it is called. */
export function openFrontier<Item>(
  control: Control,
  plugins: readonly Plugin<Item>[],
  bus: () => Bus<Item>,
): Promise<Frontier> {
  const setup: FrontierSetup = {
    pace: (host) => bus().pace(host),
    capacity: () => bus().capacity,
    warn: control.logger.warn,
    onTables: (tables) => LocalFrontier.open(tables, setup),
  };
  return plugins.find((plugin) => plugin.frontier)?.frontier?.(setup) ?? setup.onTables(memoryTables());
}

/** Reads what earlier runs left in the frontier. */
export async function foundationOn(frontier: Frontier, control: Control): Promise<Foundation> {
  control.onEnd(() => frontier.interrupt());
  control.counters.watch(frontier);
  control.counters.restore(await frontier.totals());
  const resumed = (await frontier.read("crawl", IDENTITY)) !== undefined;
  return { control, frontier, resumed, ledger: new Ledger(frontier, (error) => control.fail(error)) };
}

/** Takes a run from the end of its set-up to its first lease. Tells whether anything may be left to fetch. */
export async function start<Item>(
  parts: Parts<Item>,
  added: readonly Seed[],
  startUrls: readonly Seed[],
): Promise<boolean> {
  const { bus, control, frontier, outputs, resumed } = parts;
  const batch = new Batch(parts, undefined, "seeds");
  const olderIds: string[] = [];
  const admit = ({ init, restore }: Seed, defaults = {}): void => {
    const request = batch.add({ ...defaults, ...init });
    if (request) olderIds.push(restore(request.id));
    if (request?.seed && countsAsPage(request)) parts.startPages.set(request.id, request);
  };
  for (const seed of added) admit(seed);
  for (const seed of startUrls) admit(seed, { handler: bus.startHandler, seed: true });
  const identity: Identity = {
    seeds: digestOf(batch.requests.map(({ id }) => id)),
    example: batch.requests.at(-1)?.url ?? "none",
    outputs: frontier.sharedId ? [] : outputs.positioned,
  };
  const held = resumed ? await readHeld(frontier) : undefined;
  if (resumed) {
    const stored: Identity = JSON.parse((await frontier.read("crawl", IDENTITY)) as string);
    checkIdentity(held?.lacksOutputs ? { ...stored, outputs: identity.outputs } : stored, identity, digestOf(olderIds));
  }

  const positions = held?.lacksOutputs ? {} : JSON.parse((await frontier.read("crawl", POSITIONS)) ?? "{}");
  await outputs.open(positions, frontier.sharedId, (message) => {
    control.counters.add("rejected");
    control.logger.warn(message);
  });
  bus.emit("start", { resumed, seeds: identity.seeds });
  if (frontier.over) return false;
  await bus.beforeCrawl().catch((error: unknown) => control.halted || Promise.reject(error));
  if (control.halted) return true;
  if (held?.lacksOutputs) {
    await writeAgain(frontier, outputs);
    await save(parts, { [IDENTITY]: identity, [POSITIONS]: await outputs.sync(), [HELD]: { limit: held.limit } });
  }
  if (held?.limit) control.end({ reason: held.limit, now: true, atLimit: true });
  if (resumed) return !held;
  await batch.flush();
  await save(parts, { [IDENTITY]: identity });
  return true;
}

/** Commits the engine's own entries, together with what the plugins have written so far. */
function save({ frontier, ledger }: Foundation, entries: Record<string, unknown>): Promise<void> {
  const own = Object.entries(entries).map(
    ([key, value]): Write => ({ shelf: "crawl", key, value: JSON.stringify(value) }),
  );
  return frontier.commit({ finished: [], writes: [...own, ...ledger.take()], counts: new Map() });
}
