/** Reads a stream in pieces of the reader's choosing, however the sender cut it. */
export class ByteQueue {
  readonly #source: AsyncIterator<Uint8Array>;
  readonly #returned: Uint8Array[] = [];
  #failure: { error: unknown } | undefined;

  constructor(source: AsyncIterable<Uint8Array>) {
    this.#source = source[Symbol.asyncIterator]();
  }

  /** Whether `count` bytes can be taken without waiting for the sender. */
  has(count: number): boolean {
    return this.#returned.reduce((sum, { length }) => sum + length, 0) >= count;
  }

  /** The next chunk, or `undefined` at the end. */
  async next(): Promise<Uint8Array | undefined> {
    if (this.#returned.length > 0) return this.#returned.pop();
    if (this.#failure) throw this.#failure.error;
    const { done, value } = await this.#source.next();
    return done ? undefined : value;
  }

  /** The next `count` bytes, or fewer at the end. What arrived before an error is given before it is thrown. */
  async take(count: number): Promise<Buffer> {
    const parts: Uint8Array[] = [];
    try {
      for (let missing = count; missing > 0; ) {
        const chunk = await this.next();
        if (!chunk) break;
        parts.push(chunk.subarray(0, missing));
        this.putBack(chunk.subarray(missing));
        missing -= chunk.length;
      }
    } catch (error) {
      this.#failure = { error };
      if (parts.length === 0) throw error;
    }
    return Buffer.concat(parts);
  }

  putBack(bytes: Uint8Array): void {
    if (bytes.length > 0) this.#returned.push(bytes);
  }

  async close(): Promise<void> {
    await this.#source.return?.();
  }
}
