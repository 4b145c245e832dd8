import type { Awaitable } from "./page.ts";
import type { Json } from "./request.ts";
import type { Result } from "./result.ts";

/** What an exporter is told before the first request. */
export interface ExportStart {
  /** What `sync` gave at the last commit, if the crawl resumes. Discard whatever was written after it. */
  position: Json | undefined;
  /** The id of a crawl that other workers share. No position is kept then: keep all that was written under this id. */
  sharedId: string | undefined;
  /** Reports one item that cannot be written, so that the rest can go on. */
  reject: (item: unknown, error: unknown) => void;
}

/**
 * Takes a crawl's items. Calls never overlap, and an error from any of them stops the crawl.
 * With `sync` and `open` each item is written exactly once across kills; without, at least once.
 *
 * ```ts
 * const toDatabase: Plugin<Product> = { name: "to-database", exporter: { write: (items) => db.insertMany(items) } };
 * ```
 */
export interface Exporter<Item> {
  open?: (start: ExportStart) => unknown;
  /**
   * For an output whose reader may stop early, as `head` does: an `EPIPE` pauses the crawl with no warning. Default:
   * false.
   */
  quietClose?: boolean;
  /** An error with the code `EPIPE` pauses the crawl, and the result's `failure` names the exporter. */
  write: (items: Item[]) => unknown;
  /** Makes what was written durable, and gives the position to resume from. Only crawls with state call it. */
  sync?: () => Awaitable<Json | undefined>;
  /**
   * Makes the output visible. Called on completion, at a limit, and on a pause or an abort; never for a failed or held
   * run.
   */
  publish?: (result: Result) => unknown;
  /** Called instead of `publish` for a failed run whose items may be of use. Publish them if that replaces nothing. */
  salvage?: (result: Result) => unknown;
  /** Always called last. If the crawl is `resumable`, keep what `open` will need. */
  close?: (end: { resumable: boolean }) => unknown;
}
