import { randomUUID } from "node:crypto";
import { mkdir, realpath, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { cannotWrite, exportError, writing } from "../errors.ts";
import type { Source } from "../formats/source.ts";
import { lock, type Unlock } from "./lock.ts";
import { type Position, Spool } from "./spool.ts";
import { type Note, removeNote, writeNote } from "./spool-note.ts";
import { findSlot, spoolPath, type Writer } from "./spool-slots.ts";

/** Writes the finished output, `target`. It may use any path that starts with `draft` meanwhile, and must remove them all. */
export type Build = (items: Source, paths: { target: string; draft: string }) => Promise<void>;

interface Parts {
  name: string;
  target: string;
  spool: Spool;
  slot?: number;
  writer?: Writer;
  unlock?: Unlock;
}

/** An output that is never seen half-written. Items gather in a spool file beside it, from which `publish` builds it. */
export class Output {
  readonly #parts: Parts;
  #state: Note["state"] | undefined;
  #failedToPublish = false;

  private constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** `name` is for messages. With no `writer`, as for `toCsv`, it takes no lock, and its spool gets a random name. */
  static open(name: string, path: string, writer?: Writer): Promise<Output> {
    return writing(name, async () => {
      const target = await prepare(path);
      if (!writer)
        return new Output({ name, target, spool: await Spool.open(`${target}.${randomUUID()}.partial`, "start") });
      const unlock = await lock(target, writer.isWorker ? undefined : writer.owner);
      let spool: Spool | undefined;
      try {
        const { slot, at } = await findSlot(target, writer);
        spool = await Spool.open(spoolPath(target, slot), at);
        const output = new Output({ name, target, spool, slot, writer, unlock });
        await output.#note(writer.isWorker ? "unpublished" : at === "start" ? "scratch" : "resumable");
        return output;
      } catch (error) {
        await spool?.close();
        await unlock();
        throw error;
      }
    });
  }

  get isEmpty(): boolean {
    return this.#parts.spool.isEmpty;
  }

  append(lines: string): Promise<void> {
    return writing(this.#parts.name, () => this.#parts.spool.append(lines));
  }

  sync(): Promise<Position> {
    const { name, spool, slot = 1 } = this.#parts;
    return writing(name, async () => {
      // Only a crawl that can be resumed asks for a position.
      if (this.#state === "scratch") await this.#note("resumable");
      return { ...(await spool.sync()), ...(slot > 1 && { slot }) };
    });
  }

  async publish(build: Build): Promise<void> {
    const { name, target, spool } = this.#parts;
    try {
      await build(() => spool.read(), { target, draft: `${spool.path}.new` });
      if (this.#state === "unpublished") await this.#note("published");
    } catch (error) {
      this.#failedToPublish = true;
      throw cannotWrite(name, error, this.isEmpty ? "" : `Its items are kept in ${spool.path}, as JSON Lines.`);
    }
  }

  async close(resumable: boolean): Promise<void> {
    const { spool, unlock } = this.#parts;
    try {
      await spool.close();
      const keep = (resumable || this.#failedToPublish) && !this.isEmpty;
      if (!keep) await spool.remove();
      // A spool with no note is never discarded. The note is removed, not rewritten, since the disk may be full.
      if (!keep || (this.#failedToPublish && this.#state === "scratch")) await removeNote(spool.path);
    } finally {
      await unlock?.();
    }
  }

  async #note(state: Note["state"]): Promise<void> {
    const { spool, writer } = this.#parts;
    if (writer) await writeNote(spool.path, { owner: writer.owner, state });
    this.#state = state;
  }
}

/** Makes the file's folder, and gives the path to write to: a rename would replace a symbolic link, not follow it. */
async function prepare(path: string): Promise<string> {
  await mkdir(dirname(path), { recursive: true });
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => undefined);
  if (!existing || existing.isFile()) return target;
  throw exportError(
    "EISDIR",
    `Cannot write ${path}: it is ${existing.isDirectory() ? "a folder" : "not a regular file"}.`,
  );
}
