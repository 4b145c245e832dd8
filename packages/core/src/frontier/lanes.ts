import type { Tables } from "../contract/frontier.ts";

/**
 * The first-in, first-out list of one queue's entries that have one priority. `head` and `tail` are indexes into it.
 */
interface Lane {
  name: string;
  priority: number;
  head: number;
  tail: number;
}

/** Named priority queues whose entries live in the tables. Only the two ends of each lane are kept in memory. */
export class Lanes {
  size = 0;
  /** How many entries are resources, which have an infinite priority. */
  resourceCount = 0;
  readonly #tables: Tables;
  /** Each queue's lanes, none of them empty, highest priority first. */
  readonly #queues = new Map<string, Lane[]>();
  readonly #moved = new Set<Lane>();

  constructor(tables: Tables) {
    this.#tables = tables;
  }

  /** Gives the names of the queues that have entries. */
  async load(): Promise<string[]> {
    for await (const [name, ends] of this.#tables.scan("lanes", "")) {
      const [head, tail] = JSON.parse(ends) as [number, number];
      const space = name.lastIndexOf(" ");
      const lane = Object.assign(this.#lane(name.slice(0, space), Number(name.slice(space + 1))), { head, tail });
      this.#count(lane, tail - head);
    }
    return [...this.#queues.keys()];
  }

  /** The highest priority in a queue, or `undefined` if it is empty. */
  priorityOf(queue: string): number | undefined {
    return this.#queues.get(queue)?.[0]?.priority;
  }

  push(queue: string, priority: number, value: string): void {
    const lane = this.#lane(queue, priority);
    this.#tables.put("queue", placeIn(lane, lane.tail++), value);
    this.#touch(lane, 1);
  }

  shift(queue: string): string | undefined {
    const lanes = this.#queues.get(queue);
    const lane = lanes?.[0];
    if (!lane) return undefined;
    const place = placeIn(lane, lane.head++);
    const value = this.#tables.get("queue", place);
    this.#tables.put("queue", place, undefined);
    this.#touch(lane, -1);
    if (lane.head === lane.tail) lanes.shift();
    if (lanes.length === 0) this.#queues.delete(queue);
    return value;
  }

  /** Writes the ends that moved. Call it before each flush. */
  save(): void {
    // An emptied lane comes before a later one of the same name, so the later one wins.
    for (const { name, head, tail } of this.#moved) {
      this.#tables.put("lanes", name, head < tail ? `[${head},${tail}]` : undefined);
    }
    this.#moved.clear();
  }

  #touch(lane: Lane, change: number): void {
    this.#count(lane, change);
    this.#moved.add(lane);
  }

  #count({ priority }: Lane, change: number): void {
    this.size += change;
    if (priority === Infinity) this.resourceCount += change;
  }

  #lane(queue: string, priority: number): Lane {
    const lanes = this.#queues.get(queue) ?? [];
    let low = 0;
    for (let high = lanes.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((lanes[middle] as Lane).priority > priority) low = middle + 1;
      else high = middle;
    }
    const found = lanes[low];
    if (found?.priority === priority) return found;
    const lane = { name: `${queue} ${priority}`, priority, head: 0, tail: 0 };
    lanes.splice(low, 0, lane);
    this.#queues.set(queue, lanes);
    return lane;
  }
}

/** Padded, so that neighbours in a lane are neighbours on disk. */
const placeIn = (lane: Lane, index: number): string => `${lane.name} ${index.toString(36).padStart(7, "0")}`;
