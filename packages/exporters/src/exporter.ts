import type { Position } from "./files/spool.ts";
import type { Reject } from "./lines.ts";

/** The part of @crawl/core's contract that is used, spelled out so that this package's types stand without it. */
export interface Exporter {
  open: (start: { position: unknown; sharedId: string | undefined; reject: Reject }) => unknown;
  write: (items: unknown[]) => unknown;
  sync?: () => Promise<Position>;
  publish?: (result: { paused: boolean; reason: string }) => unknown;
  salvage?: (result: { paused: boolean; reason: string }) => unknown;
  close: (end: { resumable: boolean }) => unknown;
  quietClose?: boolean;
}
