import type { Response } from "@crawl/core";

/** A request as it goes on the wire. */
export interface Message {
  url: URL;
  method: string;
  headers: Record<string, string> | undefined;
  body: string | Uint8Array | undefined;
}

/** A reply's head as it came. `fields` holds names and values in turn. */
export interface RawHead {
  statusText: string;
  fields: readonly (Buffer | string)[];
}

/** Hears one reply. */
export interface Receiver {
  onHead(status: number, headers: Response["headers"], raw: RawHead): void;
  onData(chunk: Buffer): void;
  onEnd(error?: Error): void;
}

/** An open socket that carries one request at a time. */
export interface Connection {
  /** Whether it can take another request. */
  readonly isOpen: boolean;
  send(message: Message, receiver: Receiver): void;
  /** Makes the server wait, until `resume` or the end of the reply. */
  pause(): void;
  resume(): void;
  close(): void;
}
