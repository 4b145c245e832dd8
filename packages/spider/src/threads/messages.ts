import { types } from "node:util";
import type { Page, RequestInit } from "@crawl/core";
import type { PageLinks } from "@crawl/link-extractor/plugin";

/** A page on its way to a thread. */
export interface Job {
  handler: string;
  page: Omit<Page, "body" | "follow" | "skip" | "skipIfQueued" | "flush">;
  body: ArrayBuffer;
}

/** What a handler did with a page. */
export interface Done {
  items: unknown[];
  followed: RequestInit[];
  skipped: Parameters<Page["skip"]>[];
  counted: [label: string, amount: number | undefined][];
  foundLinks?: PageLinks;
  thrown?: { message: string; stack?: string; code?: unknown };
}

/** A copy that can cross threads and is exported as the original would be: a clone would turn a `URL` into `{}`. */
export function portable(value: unknown): unknown {
  if (typeof value === "function" || typeof value === "symbol") return undefined;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(portable);
  if (types.isDate(value) || types.isMap(value) || types.isSet(value)) return value;
  if ("toJSON" in value && typeof value.toJSON === "function") return portable(value.toJSON());
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, portable(inner)]));
}
