import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join, normalize } from "node:path";
import type { Context } from "@crawl/core";
import { codeOf, exportError, writing } from "./errors.ts";
import { lock, type Unlock } from "./files/lock.ts";
import { isFolder, manifestOf } from "./folder/manifest.ts";

// `{time}` in an output's name becomes the time when the run began. Two runs that begin in one second must not get the
// same name, so a run locks its time, and takes the next second if that is locked or its files exist.

const TIME = "{time}";

export const isTimed = (name: string): boolean => name.includes(TIME);

/** `2026-03-01T02-00-00Z`: it sorts, and has no colon, which Windows forbids. */
const formatTime = (ms: number): string => `${new Date(ms).toISOString().slice(0, 19).replaceAll(":", "-")}Z`;
const withTime = (name: string, ms: number): string => name.replaceAll(TIME, formatTime(ms));
const hasSpool = (path: string): boolean => existsSync(`${isFolder(path) ? manifestOf(path) : path}.partial`);

interface Claim {
  /** Puts the time into a name. */
  fill: (name: string) => string;
  release: Unlock;
}

/** Each run's timestamp and the names that have been claimed with it, keyed by the run's AbortSignal. */
const runs = new WeakMap<object, { ms: number; names: string[] }>();

/** Locks this time for these names. Gives `undefined` if another run has locked it. */
async function reserve(names: string[], ms: number, owner?: string): Promise<Unlock | undefined> {
  const unlocks: Unlock[] = [];
  const release = async (): Promise<void> => void (await Promise.all(unlocks.map((unlock) => unlock())));
  try {
    for (const name of names) {
      const folder = dirname(name.slice(0, name.indexOf(TIME) + TIME.length));
      const id = createHash("sha256").update(withTime(name, ms).slice(folder.length)).digest("hex").slice(0, 8);
      await writing(name, async () => {
        await mkdir(folder, { recursive: true });
        unlocks.push(await lock(join(folder, `.time-${id}`), owner));
      });
    }
    return release;
  } catch (error) {
    await release();
    if (codeOf(error) !== "CRAWL_OUTPUT_IN_USE") throw error;
    return undefined;
  }
}

/** The time that this crawl had before it was stopped. A worker of a shared job takes one whose spool is there, unlocked. */
async function resumeTime(names: string[], context: Context): Promise<[ms: number, release: Unlock] | undefined> {
  if (!context.shared) {
    const stored = await context.storage.get<{ ms: number; owner: string }>("time");
    return stored && [stored.ms, (await reserve(names, stored.ms, stored.owner)) ?? (async () => {})];
  }
  for await (const [, ms] of context.lasting.entries<number>("time ")) {
    const release = names.some((name) => hasSpool(withTime(name, ms))) && (await reserve(names, ms));
    if (release) return [ms, release];
  }
  return undefined;
}

/** The first second, from `start` on, that gives names which no other run has. */
async function newTime(names: string[], start: number, context?: Context): Promise<[ms: number, release: Unlock]> {
  const owner = randomUUID();
  for (let ms = start; ; ms += 1000) {
    const release = await reserve(names, ms, owner);
    if (!release) continue;
    if (names.map((name) => withTime(name, ms)).some((path) => existsSync(path) || hasSpool(path))) {
      await release();
      continue;
    }
    // A worker may come back after its job is over, when `storage` has expired.
    if (context?.shared) context.lasting.set(`time ${ms}`, ms);
    else context?.storage.set("time", { ms, owner });
    return [ms, release];
  }
}

/** Chooses the time for these names. It is the one in the run's other names, unless that would give an existing file. */
export async function claimTime(given: readonly string[], context: Context | undefined): Promise<Claim> {
  const run = context && runs.get(context.signal);
  const names = [...new Set(given.map(normalize))].filter((name) => isTimed(name) && !run?.names.includes(name));
  const start = run?.ms ?? Date.now();
  if (names.length === 0) return { fill: (name) => withTime(name, start), release: async () => {} };
  const [ms, release] = (context && (await resumeTime(names, context))) ?? (await newTime(names, start, context));
  if (context && !run) runs.set(context.signal, { ms, names });
  return { fill: (name) => withTime(name, ms), release };
}

/** A plugin that chooses the time for `{time}` in file names. */
export interface RunTime {
  name: string;
  setup: (context: object) => Promise<{ dispose: () => Promise<void> }>;
  /** Puts the latest run's time into a name. It works once this plugin's `setup` has run, so in any later plugin's. */
  fill: (name: string) => string;
}

/**
 * Tells what `{time}` stands for in a run, so that other files can be named like its exports. Use it before them, and
 * list every name. The time is one for which none of them exists, and a resumed crawl keeps it.
 *
 * ```ts
 * const time = runTime(["items-{time}.csv", "stats-{time}.json"]);
 * const { stats } = await engine.use(time).use(exportTo("items-{time}.csv")).run(url);
 * await writeFile(time.fill("stats-{time}.json"), JSON.stringify(stats));
 * ```
 */
export function runTime(names: readonly string[]): RunTime {
  let claim: Claim | undefined;
  return {
    name: "run-time",
    async setup(context) {
      claim = await claimTime(names, context as Context);
      return { dispose: claim.release };
    },
    fill(name) {
      if (claim || !isTimed(name)) return claim?.fill(name) ?? name;
      throw exportError("CRAWL_BAD_OPTION", `The time in ${name} is not settled until the run has begun.`);
    },
  };
}
