import type { Context, Extension, RequestInit, Response } from "@crawl/core";
import { parseRobots } from "@crawl/robots";
import { robots } from "@crawl/robots/plugin";
import type { McpOptions } from "../options.ts";
import { Recent } from "../recent.ts";
import type { SharedPace } from "./shared-pace.ts";

const KEEP_MS = 60 * 60 * 1000;
/** As in any crawl. */
const MAX_DELAY_MS = 60_000;
const ROOM_BYTES = 2 ** 24;
/** What a response takes besides its body, roughly. */
const ENTRY_BYTES = 2000;

/** The robots plugin, with one copy of each robots.txt for all calls. It leaves Crawl-delay to the shared pace. */
export function sharedRobots({ obeyRobots, productToken = "crawl", retries }: McpOptions, pace: SharedPace): Extension {
  const plugin = robots({ obey: obeyRobots, productToken, retries, maxDelayMs: 0 });
  const copies = new Recent<{ response: Response; until: number }>(ROOM_BYTES);
  const downloads = new Map<string, Promise<Response>>();

  async function download(request: RequestInit, context: Context): Promise<Response> {
    const response = await context.fetch(request);
    const { status, body } = response;
    if (status >= 500 || status === 429) return response;
    copies.set(request.url, { response, until: Date.now() + KEEP_MS }, body.length + ENTRY_BYTES);
    const seconds = (status < 300 && parseRobots(body).crawlDelay(productToken)) || 0;
    pace.noteRobots(new URL(request.url).host, Math.min(seconds * 1000, MAX_DELAY_MS));
    return response;
  }

  async function fetchOnce(request: RequestInit, context: Context): Promise<Response> {
    const { url } = request;
    // If another call's download fails or is cancelled, this call makes its own.
    if (downloads.has(url)) await downloads.get(url)?.catch(() => {});
    const copy = copies.get(url);
    if (copy && Date.now() < copy.until) return copy.response;
    const response = download(request, context).finally(() => downloads.delete(url));
    downloads.set(url, response);
    return response;
  }

  return {
    ...plugin,
    setup(context) {
      const fetch = { value: (request: RequestInit) => fetchOnce(request, context) };
      return plugin.setup?.(Object.create(context, { fetch }));
    },
  };
}
