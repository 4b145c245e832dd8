import type { LookupFunction } from "node:net";
import type { ConnectionOptions } from "node:tls";
import type { Extension, Request, Response } from "@crawl/core";
import { Budget } from "../budget.ts";
import { Dialer } from "../connection/dialer.ts";
import { Pool } from "../connection/pool.ts";
import { PrivateGuard } from "../connection/private-guard.ts";
import { Resolver } from "../connection/resolver.ts";
import { routeOf } from "../connection/route.ts";
import { proxyRefusal } from "../connection/tunnel.ts";
import { checkAtLeast, refusal } from "../errors.ts";
import type { Message } from "../protocol/connection.ts";
import { headersOfPairs } from "../protocol/fields.ts";
import { basicOf } from "../trust.ts";
import { hostOf } from "../url.ts";
import { MAX_BYTES } from "./body.ts";
import { explain } from "./causes.ts";
import type { Exchange } from "./exchange.ts";
import { receive } from "./receive.ts";
import { Sender } from "./sender.ts";
import { nestWires } from "./wires.ts";

export interface TransportOptions {
  /** For a whole download; for a streamed body, for each silence. Default: 30,000. */
  timeoutMs?: number;
  /** The largest body, after decompression. Default: 32 MiB. */
  maxBytes?: number;
  /** Default: 256 KiB. */
  maxHeaderBytes?: number;
  /** Default: 8,192 characters. */
  maxUrlLength?: number;
  /** Uses HTTP/2 with servers that offer it over TLS. Default: false. */
  http2?: boolean;
  /** Passed to `tls.connect`, such as `{ ca }`. Default: certificates are verified against Node's roots. */
  tls?: ConnectionOptions;
  /** Whether private addresses may be connected to. Default: only if the crawl starts on one. */
  allowPrivate?: boolean;
  /** Resolves host names. Default: `dns.lookup`. */
  lookup?: LookupFunction;
}

const EMPTY = new Uint8Array();
/** Node fires a timer that is set for longer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Sends requests, and undoes content codings. */
export function transport(options: TransportOptions): Extension {
  const { maxBytes = MAX_BYTES, maxHeaderBytes = 256 * 1024, maxUrlLength = 8192, http2 = false, tls } = options;
  checkAtLeast(1, { timeoutMs: options.timeoutMs ?? 1, maxBytes, maxHeaderBytes, maxUrlLength });
  const timeoutMs = Math.min(options.timeoutMs ?? 30_000, LONGEST_TIMER_MS);
  return {
    name: "http",
    stage: "transport",
    // `cache` is declared here, since the cache plugin is absent from a crawl with no cache.
    requestOptions: ["cache", "keepArchive"],
    setup({ signal, provided }) {
      const resolver = new Resolver(timeoutMs, options.lookup);
      const guard = new PrivateGuard(options.allowPrivate, resolver);
      const sender = new Sender(new Pool(new Dialer({ timeoutMs, maxHeaderBytes, http2, tls }, guard)), timeoutMs);
      const budget = new Budget();
      function dispose(): void {
        resolver.close();
        sender.close();
      }
      signal.addEventListener("abort", dispose);

      async function send(request: Request): Promise<[exchange: Exchange, latencyMs: number]> {
        const message = messageOf(request);
        const route = routeOf(message, request.proxy || undefined);
        if (route.proxy) await guard.checkLiteral(hostOf(message.url));
        const sent = performance.now();
        const exchange = await sender.send(message, route, request.stream === true).catch(rethrow);
        if (exchange.status === 407 && route.proxy && route.isForwarded) {
          exchange.abort();
          throw proxyRefusal(route.proxy, "HTTP 407");
        }
        return [exchange, performance.now() - sent];
      }
      const wired = nestWires(Object.values(provided("wires")), send);

      return {
        on: {
          seed: ({ url }) => guard.noteSeed(hostOf(new URL(url))),
          done: ({ request }) => budget.free(request),
        },
        async fetch(request) {
          signal.throwIfAborted();
          if (request.url.length > maxUrlLength)
            throw refusal("CRAWL_TOO_LARGE", `The URL is over the limit of ${maxUrlLength} characters (maxUrlLength)`);
          const answer = wired ? await wired(request) : await send(request);
          if ("skip" in answer) return answer;
          const [reply, latencyMs] = Array.isArray(answer) ? answer : [answer, answer.latencyMs];
          const headers = Array.isArray(answer) ? answer[0].headers : headersOfPairs(answer.headers);
          const response: Response = { url: request.url, status: reply.status, headers, body: EMPTY, latencyMs };
          return receive(request, response, reply, request.maxBytes ?? maxBytes, budget);
        },
        dispose,
      };
    },
  };
}

function rethrow(error: unknown): never {
  throw explain(error);
}

function messageOf({ url: href, method = "GET", headers, body: text, bodyBase64 }: Request): Message {
  const body = text && bodyBase64 ? Buffer.from(bodyBase64, "base64") : text;
  const url = new URL(href);
  const authorization = basicOf(url);
  return { url, method, headers: authorization ? { authorization, ...headers } : headers, body };
}
