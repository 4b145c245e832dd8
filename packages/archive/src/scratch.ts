import { randomUUID } from "node:crypto";
import { openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { join } from "node:path";

/** Opens a file that has no name, so that the system removes it however the process ends. */
export function openScratch(folder: string): number {
  const path = join(folder, `.crawl-${randomUUID()}`);
  const fd = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return fd;
}

export function writeAll(fd: number, bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length; ) at += writeSync(fd, bytes, at);
}

/** Gives fewer bytes only at the end of the file. */
export function readAt(fd: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  let filled = 0;
  for (let read = 1; read > 0 && filled < length; filled += read)
    read = readSync(fd, bytes, filled, length - filled, position + filled);
  return bytes.subarray(0, filled);
}

const PIECE_BYTES = 2 ** 20;

export function* piecesOf(fd: number, start: number, end: number): Generator<Buffer> {
  for (let at = start; at < end; at += PIECE_BYTES) yield readAt(fd, at, Math.min(PIECE_BYTES, end - at));
}
