import { hash } from "node:crypto";
import type { Context } from "@crawl/core";
import { cut, printable, readable } from "./text.ts";

/** How many changes of each kind are kept, how many fields of each, and how much of a value. */
const KEPT = 1000;
const FIELDS = 20;
const VALUE_LENGTH = 200;
/** How much is shown before the first difference in a long value. */
const LEAD = 40;
const PREFIX = "change ";

export const KINDS = ["changed", "gone", "new"] as const;

/** A field that differs has its old value too. */
type Field = [name: string, value: string, old?: string];
export type Change = [kind: string, url: string, fields: Field[]];

const textOf = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? "null"));
const shown = (text: string): string => printable(cut(text, VALUE_LENGTH).replace(/\s/g, " "));

function difference(name: string, now: string, old: string): Field {
  let same = 0;
  while (same < now.length && now[same] === old[same]) same++;
  const start = same > VALUE_LENGTH - LEAD ? same - LEAD : 0;
  const part = (text: string): string =>
    shown(start > 0 ? `…${text.slice(start).replace(/^[\udc00-\udfff]/, "")}` : text);
  return [shown(name), part(now), part(old)];
}

function changeOf({ change, before, ...item }: Record<string, unknown>): Change {
  const old: Record<string, unknown> = change === "changed" ? Object(before) : {};
  const url = typeof item.url === "string" && /^https?:/.test(item.url) ? item.url : "";
  const differing = Object.keys(old).map((name) => difference(name, textOf(item[name]), textOf(old[name])));
  const others = Object.entries(item)
    .filter(
      ([name, value]) => !Object.hasOwn(old, name) && !(url && name === "url") && value !== null && value !== undefined,
    )
    .slice(0, FIELDS)
    .map(([name, value]): Field => [shown(name), shown(textOf(value))]);
  return [String(change), printable(readable(url)), [...differing, ...others].slice(0, FIELDS)];
}

/** The first changes of an incremental run. They are in the crawl's storage, so a resumed run's report has them too. */
export class Night {
  readonly #storage: Context["storage"];
  readonly #keys = new Map<unknown, Set<string>>(KINDS.map((kind) => [kind, new Set()]));

  private constructor({ storage }: Context) {
    this.#storage = storage;
  }

  static async open(context: Context): Promise<Night> {
    const night = new Night(context);
    for await (const [key, [kind]] of context.storage.entries<Change>(PREFIX)) night.#keys.get(kind)?.add(key);
    return night;
  }

  note(item: Record<string, unknown>): void {
    const keys = this.#keys.get(item.change);
    if (!keys || keys.size >= KEPT) return;
    // A copy, since a slice of a value would keep all of it in memory.
    const json = JSON.stringify(changeOf(item));
    // Named by its content, so that a change which is told again after a kill is kept once.
    const key = PREFIX + hash("sha1", json, "base64url");
    keys.add(key);
    this.#storage.set(key, JSON.parse(json));
  }

  /** By kind, and then by URL. */
  async changes(): Promise<Change[]> {
    const changes: [order: string, Change][] = [];
    for await (const [, change] of this.#storage.entries<Change>(PREFIX)) changes.push([change.join(" "), change]);
    return changes.sort(([a], [b]) => (a < b ? -1 : 1)).map(([, change]) => change);
  }
}
