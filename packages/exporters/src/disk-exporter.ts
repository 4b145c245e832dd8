import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import type { Context } from "@crawl/core";
import type { Exporter } from "./exporter.ts";
import type { Unlock } from "./files/lock.ts";
import { type Build, Output } from "./files/output.ts";
import type { Position } from "./files/spool.ts";
import { type Reject, toLines } from "./lines.ts";
import { claimTime } from "./run-time.ts";

declare module "@crawl/core" {
  interface Events<Item> {
    /** An output was opened or written; or an earlier one was `kept`, because the run was not good enough to replace it. */
    output: { name: string; state: "opened" | "written" | "kept" };
  }
}

/** What differs between a file and a folder. `name` has its time filled in. */
export interface Destination {
  /** The file that is locked, and has the spool beside it. */
  fileOf: (name: string) => string;
  /** Runs before the first request, with the lock held. */
  prepare: (name: string, warn: (message: string) => void) => Promise<Build>;
  /** Whether publishing adds to what is there, so that a poor run takes nothing away. */
  onlyAdds?: boolean;
  /** Why it cannot hold an item, if it cannot. */
  objectionTo?: (item: unknown) => string | undefined;
}

/** Lasts as long as the crawl's state folder. Without one, each run has a new id. */
async function stateId(context: Context | undefined): Promise<string> {
  const id = (await context?.lasting.get<string>("id")) ?? randomUUID();
  context?.lasting.set("id", id);
  return id;
}

/** A plugin that wraps `exportTo` may pass on no `context`. */
export function diskExporter(template: string, destination: Destination, context: Context | undefined): Exporter {
  const warn = (message: string): void => (context ? context.logger.warn(message) : process.emitWarning(message));
  let name: string;
  let file: string;
  let output: Output;
  let build: Build;
  let releaseTime: Unlock;
  let onReject: Reject;
  function fits(item: unknown): boolean {
    const objection = destination.objectionTo?.(item);
    if (objection) onReject(item, new TypeError(objection));
    return !objection;
  }
  async function close(resumable: boolean): Promise<void> {
    try {
      await output?.close(resumable);
    } finally {
      await releaseTime();
    }
  }
  const tell = (state: "opened" | "written" | "kept"): void => context?.emit("output", { name, state });
  const publish = (): Promise<void> => output.publish(build).then(() => tell("written"));
  return {
    async open({ position, sharedId, reject }) {
      const { fill, release } = await claimTime([template], context);
      name = fill(template);
      [file, releaseTime, onReject] = [destination.fileOf(name), release, reject];
      try {
        const owner = sharedId ?? (await stateId(context));
        const isWorker = sharedId !== undefined;
        output = await Output.open(name, file, { owner, isWorker, position: position as Position | undefined, warn });
        build = await destination.prepare(name, warn);
        tell("opened");
      } catch (error) {
        await close(true);
        throw error;
      }
    },
    write: (items) => output.append(toLines(items.filter(fits), onReject)),
    sync: () => output.sync(),
    // A run that never got going does not replace an earlier output with an empty one.
    publish: ({ paused, reason }) =>
      ((paused || reason === "already-finished") && output.isEmpty && existsSync(file)) || publish(),
    salvage: () => (destination.onlyAdds || !existsSync(file) ? publish() : tell("kept")),
    close: ({ resumable }) => close(resumable),
  };
}
