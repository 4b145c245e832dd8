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
  /** Whether publishing only adds to what is there. If so, even a failed run is published. */
  onlyAdds?: boolean;
  /** Gives the reason why this output cannot hold an item, or `undefined` if it can. */
  objectionTo?: (item: unknown) => string | undefined;
}

/** An id for the crawl's state folder, by which a crawl knows its own spool. With no state, each run has a new id. */
async function stateId(context: Context | undefined): Promise<string> {
  const id = (await context?.lasting.get<string>("id")) ?? randomUUID();
  context?.lasting.set("id", id);
  return id;
}

/** The exporter for a file or a folder. `context` is absent if a plugin that wraps `exportTo` did not pass it on. */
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
  const emit = (state: "opened" | "written" | "kept"): void => context?.emit("output", { name, state });
  const publish = (): Promise<void> => output.publish(build).then(() => emit("written"));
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
        emit("opened");
      } catch (error) {
        await close(true);
        throw error;
      }
    },
    write: (items) => output.append(toLines(items.filter(fits), onReject)),
    sync: () => output.sync(),
    async publish({ paused, reason }) {
      // A run that never got going does not replace an earlier output with an empty one.
      const didNothing = (paused || reason === "already-finished") && output.isEmpty;
      if (!didNothing || !existsSync(file)) await publish();
    },
    salvage: () => (destination.onlyAdds || !existsSync(file) ? publish() : emit("kept")),
    close: ({ resumable }) => close(resumable),
  };
}
