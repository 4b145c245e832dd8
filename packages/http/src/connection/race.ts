import type { LookupAddress } from "node:dns";
import { connect, type Socket } from "node:net";
import { codeOf } from "../errors.ts";

const HEAD_START_MS = 250;
/** Each attempt holds a file descriptor. */
const MAX_ATTEMPTS = 8;
const OPTIONS = { noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000, highWaterMark: 64 * 1024 };

/**
 * Connects to whichever address answers first (RFC 8305). Node's `autoSelectFamily` drops an attempt when it begins
 * the next, and so never reaches a host that is over 250 ms away if its other addresses are dead.
 */
export function race(addresses: LookupAddress[], port: number, signal: AbortSignal): Promise<Socket> {
  const waiting = alternating(addresses).slice(0, MAX_ATTEMPTS);
  const attempts = new Set<Socket>();
  let timer: NodeJS.Timeout | undefined;
  let cause: unknown;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    function stop(): void {
      clearTimeout(timer);
      for (const socket of attempts) socket.destroy();
      attempts.clear();
    }
    function attemptNext(): void {
      clearTimeout(timer);
      const host = waiting.shift()?.address;
      if (host === undefined) return void (attempts.size === 0 && reject(cause));
      const socket = connect({ ...OPTIONS, host, port });
      attempts.add(socket);
      socket.on("error", (error) => {
        if (!attempts.delete(socket)) return;
        // That this machine has no IPv6 is the least telling cause.
        if (!cause || /^E(?:NETUNREACH|ADDRNOTAVAIL|AFNOSUPPORT)$/.test(codeOf(cause))) cause = error;
        attemptNext();
      });
      socket.once("connect", () => {
        attempts.delete(socket);
        stop();
        resolve(socket);
      });
      if (waiting.length > 0) timer = setTimeout(attemptNext, HEAD_START_MS);
    }
    signal.addEventListener("abort", () => {
      stop();
      reject(signal.reason);
    });
    attemptNext();
  });
}

/** The two families take turns, the resolver's first choice first. */
function alternating(addresses: LookupAddress[]): LookupAddress[] {
  const first = addresses.filter(({ family }) => family === addresses[0]?.family);
  const second = addresses.filter((address) => !first.includes(address));
  return addresses.flatMap((_, index) => [first[index] ?? [], second[index] ?? []].flat());
}
