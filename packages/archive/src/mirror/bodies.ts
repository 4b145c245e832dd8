import { createHash, randomUUID } from "node:crypto";
import { closeSync, mkdirSync, openSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeAll } from "../scratch.ts";

const nameOf = (hash: ReturnType<typeof createHash>): string => hash.digest("hex").slice(0, 32);

/**
 * What the server sent, in a hidden folder, by digest. The copy is made from these once it is known what was saved, and
 * so can be made again after a kill, or when a later run changes where links lead.
 */
export class Bodies {
  readonly #folder: string;

  constructor(root: string) {
    this.#folder = join(root, ".crawl-mirror-bodies");
  }

  open(): void {
    mkdirSync(this.#folder, { recursive: true });
  }

  pathOf(digest: string): string {
    return join(this.#folder, digest);
  }

  /** A name for a file that is being written, on the same disk as the copy. */
  draft(): string {
    return this.pathOf(randomUUID());
  }

  save(body: Uint8Array): string {
    const [draft, digest] = [this.draft(), nameOf(createHash("sha256").update(body))];
    writeFileSync(draft, body);
    renameSync(draft, this.pathOf(digest));
    return digest;
  }

  /** Passes a stream on while saving it. An error of the disk goes through `blame`, to tell it from the network's. */
  async *tee(
    stream: AsyncIterable<Uint8Array>,
    onSaved: (digest: string, first: Uint8Array | undefined) => void,
    blame: <T>(write: () => T) => T,
  ): AsyncGenerator<Uint8Array> {
    const [draft, hash] = [this.draft(), createHash("sha256")];
    const fd = blame(() => openSync(draft, "w"));
    let first: Uint8Array | undefined;
    try {
      try {
        for await (const chunk of stream) {
          blame(() => writeAll(fd, chunk));
          hash.update(chunk);
          first ??= chunk;
          yield chunk;
        }
      } finally {
        closeSync(fd);
      }
      const digest = nameOf(hash);
      blame(() => renameSync(draft, this.pathOf(digest)));
      onSaved(digest, first);
    } finally {
      rmSync(draft, { force: true });
    }
  }

  keepOnly(digests: ReadonlySet<string>): void {
    if (digests.size === 0) rmSync(this.#folder, { recursive: true, force: true });
    else
      for (const name of readdirSync(this.#folder)) if (!digests.has(name)) rmSync(this.pathOf(name), { force: true });
  }
}
