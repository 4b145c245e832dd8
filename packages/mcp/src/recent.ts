/** A map that drops its oldest entries once their sizes add up to more than `room`. The newest always stays. */
export class Recent<Value> {
  readonly #entries = new Map<string, { value: Value; size: number }>();
  readonly #room: number;
  #used = 0;

  constructor(room: number) {
    this.#room = room;
  }

  get(key: string): Value | undefined {
    return this.#entries.get(key)?.value;
  }

  set(key: string, value: Value, size = 1): void {
    this.delete(key);
    for (const oldest of this.#entries.keys()) {
      if (this.#used + size <= this.#room) break;
      this.delete(oldest);
    }
    this.#entries.set(key, { value, size });
    this.#used += size;
  }

  delete(key: string): void {
    this.#used -= this.#entries.get(key)?.size ?? 0;
    this.#entries.delete(key);
  }
}
