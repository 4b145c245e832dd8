import { setTimeout as sleep } from "node:timers/promises";
import { type Context, createEngine, type RequestInit, type Response } from "@crawl/core";
import { http } from "@crawl/http";
import type { RequestFlags } from "./flags/groups.ts";
import { httpOptions } from "./settings.ts";

/** Gives a task the crawler's `fetch`, with its headers, proxies and guards, without running a crawl. */
export async function withFetch<T>(
  url: string,
  flags: RequestFlags,
  task: (fetch: Context["fetch"]) => Promise<T>,
): Promise<T> {
  let outcome: Promise<T> | undefined;
  await createEngine({ handlers: { parse() {} } })
    .use(http(httpOptions(flags)))
    .use({
      name: "one-off",
      // The start URL only tells the other plugins which site the user named.
      admit: () => ({ skip: "one-off" }),
      async idle({ fetch }) {
        outcome = task(fetch);
        await outcome.catch(() => {});
      },
    })
    .run(url);
  return outcome as Promise<T>;
}

const isTemporary = (status: number): boolean => status >= 500 || status === 408 || status === 429;

/** Fetches one URL. It retries by itself, since the engine retries only queued requests. */
export const fetchOnce = (request: RequestInit, flags: RequestFlags): Promise<Response> =>
  withFetch(request.url, flags, async (fetch) => {
    for (let tried = 0; tried < (flags.retries ?? 2); tried++) {
      const response = await fetch(request).catch((error: NodeJS.ErrnoException) =>
        error.code?.startsWith("E") ? undefined : Promise.reject(error),
      );
      if (response && !isTemporary(response.status)) return response;
      await sleep(500 * 2 ** tried);
    }
    return fetch(request);
  });
