import type { RawReply, Request, Skip, Wire } from "@crawl/core";
import { pairsOf } from "../protocol/fields.ts";
import type { Exchange } from "./exchange.ts";

type Send = (request: Request) => Promise<RawReply | Skip>;

/** Nests the plugins' wires around the network, with the first outermost. Gives nothing if there are none. */
export function nestWires(
  wires: readonly Wire[],
  send: (request: Request) => Promise<[exchange: Exchange, latencyMs: number]>,
): Send | undefined {
  if (wires.length === 0) return undefined;
  async function network(request: Request): Promise<RawReply> {
    const [exchange, latencyMs] = await send(request);
    const { statusText = "", fields = [] } = exchange.raw ?? {};
    const [read, abort] = [() => exchange.read(), () => exchange.abort()];
    return { status: exchange.status, statusText, headers: pairsOf(fields), read, abort, latencyMs };
  }
  return wires.reduceRight<Send>((next, wire) => (request) => wire(request, next), network);
}
