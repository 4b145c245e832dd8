import type { RawReply, Request, Response } from "@crawl/core";
import type { Budget } from "../budget.ts";
import { codeOf } from "../errors.ts";
import { isFollowed } from "../redirect.ts";
import { isCodedArchive, isUnwanted, limited, tooLarge } from "./body.ts";
import { explain } from "./causes.ts";
import { decode, keepArchive, type Read } from "./codings.ts";

type Exchange = Pick<RawReply, "read" | "abort"> & { ended?: boolean; whole?: () => Buffer | undefined };

/** A body that nobody wants is still read if it is this small, which keeps its connection alive. */
const SMALL = 64 * 1024;
/** And a redirect's is waited for no longer than this. */
const BRIEF_MS = 1000;

/** Completes a response with its body or its stream. */
export function receive(
  request: Request,
  response: Response,
  exchange: Exchange,
  maxBytes: number,
  budget: Budget,
): Response | Promise<Response> {
  const body = request.stream || response.headers["content-encoding"] ? undefined : exchange.whole?.();
  // No limit can apply to so small a body, and there is nothing to wait for.
  if (!body || body.length > Math.min(SMALL, maxBytes)) return readBody(request, response, exchange, maxBytes, budget);
  response.body = body;
  return response;
}

async function readBody(
  request: Request,
  response: Response,
  exchange: Exchange,
  maxBytes: number,
  budget: Budget,
): Promise<Response> {
  const { headers, status } = response;
  const isRedirect = isFollowed(request, response);
  const unwanted = isRedirect || isUnwanted(request, response);
  const limit = unwanted ? Math.min(SMALL, maxBytes) : maxBytes;
  const streamed = request.stream === true && !isRedirect;
  const timer = isRedirect && !exchange.ended ? setTimeout(() => exchange.abort(), BRIEF_MS) : undefined;
  try {
    const declared = request.method === "HEAD" ? 0 : Number(headers["content-length"]);
    if (declared > limit && status !== 304 && !request.truncate && !streamed) throw tooLarge(limit);
    const raw: Read = () => exchange.read();
    const isKept = request.keepArchive && isCodedArchive(request, headers);
    const decoded = isKept ? keepArchive(raw) : decode(raw, headers["content-encoding"]);
    const read = limited(decoded, limit, request.truncate === true);
    if (streamed) return { ...response, stream: streamOf(read, exchange) };
    response.body = await readAll(read, request, budget);
  } catch (error) {
    if (!isRedirect && !(unwanted && codeOf(error) === "CRAWL_TOO_LARGE")) {
      exchange.abort();
      throw explain(error);
    }
  }
  clearTimeout(timer);
  exchange.abort();
  return response;
}

async function readAll(read: Read, request: Request, budget: Budget): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for (let chunk = await read(); chunk; chunk = await read()) {
    chunks.push(chunk);
    bytes += chunk.length;
    const room = budget.hold(request, bytes);
    if (room) await room;
  }
  return chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
}

function streamOf(read: Read, exchange: Exchange): Response["stream"] {
  return {
    cancel: () => exchange.abort(),
    async *[Symbol.asyncIterator]() {
      try {
        for (let chunk = await read(); chunk; chunk = await read()) yield chunk;
      } catch (error) {
        throw explain(error);
      } finally {
        exchange.abort();
      }
    },
  };
}
