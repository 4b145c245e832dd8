import type { Dispatcher } from "undici";

/** A request as it goes on the wire. */
export interface Message {
  url: URL;
  method: string;
  headers: Record<string, string> | undefined;
  body: string | undefined;
}

/** Slows or ends the reply that is arriving. */
export type Controller = Pick<Dispatcher.DispatchController, "pause" | "resume" | "abort">;

/** Hears one reply. These are the methods that undici calls on a handler. */
export interface Receiver {
  onRequestStart(controller: Controller): void;
  onResponseStart(controller: Controller, status: number, headers: Record<string, string | string[] | undefined>): void;
  onResponseData(controller: Controller, chunk: Buffer): void;
  onResponseEnd(): void;
  onResponseError(controller: Controller, error: Error): void;
}

/** An open socket that carries one request at a time. */
export interface Connection {
  /** Whether it can take another request. */
  readonly isOpen: boolean;
  send(message: Message, receiver: Receiver): void;
  close(): void;
}

/** `search` is empty for a bare "?", which the server must still get. */
export const pathOf = (url: URL): string => url.pathname + (url.search || (/^[^#]*\?/.test(url.href) ? "?" : ""));

/** A URL's host as sockets take it: an IPv6 address has no brackets. */
export const hostOf = ({ hostname }: URL): string => (hostname.startsWith("[") ? hostname.slice(1, -1) : hostname);

export const portOf = ({ port, protocol }: URL): number =>
  Number(port) || (protocol === "https:" ? 443 : protocol === "http:" ? 80 : 1080);
