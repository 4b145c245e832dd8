import type { RawReply, Request } from "@crawl/core";
import type { Capture, Cut } from "./capture.ts";

/** This much is read before the crawl sees a reply, so that a small body is whole even if the crawl wants none of it. */
const AHEAD_BYTES = 256 * 1024;
/** The most that is archived of a file which a link led to, and which the crawl itself leaves unread. */
const UNREAD_FILE_BYTES = 2 ** 30;
/** A redirect's or an error's body may never end. */
const BRIEF_MS = 1000;

/** Whether the transport may leave the body unread. */
const isUnreadFile = (request: Request, type: string | undefined): boolean =>
  !request.auxiliary &&
  !request.stream &&
  (request.markupOnly ?? request.handler === null) &&
  !/html|[/+]xml\b/i.test(type || "html");

/** Gives a reply that reads as the server's does, and copies its body to the capture. */
export async function tap(reply: RawReply, capture: Capture): Promise<RawReply> {
  async function read(): Promise<Buffer | undefined> {
    try {
      const chunk = await reply.read();
      if (chunk) capture.add(chunk);
      else capture.end();
      return chunk;
    } catch (error) {
      capture.end(Object(error).code === "ETIMEDOUT" ? "time" : "disconnect");
      throw error;
    }
  }
  function abort(why: Cut): void {
    capture.end(why);
    reply.abort();
  }

  const { request, payload } = capture;
  const limit = isUnreadFile(request, capture.header("content-type")) ? UNREAD_FILE_BYTES : AHEAD_BYTES;
  const mayBeUnread = reply.status >= 400 ? request.stream : reply.status >= 300 && capture.header("location");
  const timer = mayBeUnread && setTimeout(abort, BRIEF_MS, "time");
  let rest = read;
  try {
    while (payload.size <= limit && !payload.error && (await read()));
  } catch (error) {
    // The transport must meet the error where the server made it, after the bytes that came first.
    rest = () => Promise.reject(error);
  }
  if (timer) clearTimeout(timer);
  if (payload.error) {
    reply.abort();
    throw payload.error;
  }
  const ahead = payload.pieces();
  return { ...reply, abort: () => abort("length"), read: async () => ahead.next().value ?? rest() };
}
