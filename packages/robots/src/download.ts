import type { Context, Response } from "@crawl/core";

const MAX_RETRY_AFTER_MS = 60_000;

/** The three results of RFC 9309 section 2.3.1. */
export type Download =
  | { outcome: "found"; response: Response }
  /** There are no rules. */
  | { outcome: "unavailable"; response?: Response }
  /** There may be rules, so nothing may be fetched. */
  | { outcome: "unreachable"; cause: string; code?: string; retryable: boolean; retryAfterMs: number };

/**
 * Fetches a robots.txt once. Throws only if the crawl is being abandoned. If it is needed for a `resource`, it is asked
 * for as one, so that another origin gets none of the crawl's cookies.
 */
export async function download(url: string, maxBytes: number, context: Context, resource?: boolean): Promise<Download> {
  try {
    // The extra byte tells a file that was cut from one that just fits.
    const response = await context.fetch({ url, resource, maxBytes: maxBytes + 1, truncate: true });
    const { status, headers } = response;
    if (status < 300) return { outcome: "found", response };
    if (status < 500 && status !== 429) return { outcome: "unavailable", response };
    const retryAfterMs = readRetryAfter(headers["retry-after"] ?? "");
    return { outcome: "unreachable", cause: `HTTP ${status}`, retryable: true, retryAfterMs };
  } catch (error) {
    if (context.signal.aborted) throw error;
    const thrown: { code?: unknown; message?: string } = Object(error);
    const code = typeof thrown.code === "string" ? thrown.code : "";
    if (code === "CRAWL_TOO_MANY_REDIRECTS") return { outcome: "unavailable" };
    const cause = thrown.message || code || String(error);
    return { outcome: "unreachable", cause, code, retryable: !code.startsWith("CRAWL_"), retryAfterMs: 0 };
  }
}

function readRetryAfter(value: string): number {
  // An HTTP date is in GMT, even in the asctime form, which names no zone.
  const date = Date.parse(value.replace(/ \d\d:\d\d:\d\d \d{4}$/, "$& GMT"));
  const waitMs = Number.isNaN(Number(value)) ? date - Date.now() : Number(value) * 1000;
  return waitMs > 0 ? Math.min(waitMs, MAX_RETRY_AFTER_MS) : 0;
}
