import type { Context, Fetched, Next, Pace, Request, Response } from "@crawl/core";
import { Origin, type Settings } from "./origin.ts";
import { decide } from "./policy.ts";

/** Enforces the robots.txt of every origin that one run meets. */
export interface Guard {
  /** Passes the request to `next` if it may be sent now. */
  fetch: (request: Request, next: Next) => Promise<Fetched>;
  pace: (host: string) => Partial<Pace> | undefined;
}

/** Makes a guard that knows no origin yet. */
export function createGuard(settings: Settings, context: Context): Guard {
  // Both are by host, since the frontier paces hosts while a robots.txt covers one origin.
  const [plain, secure] = [new Map<string, Origin>(), new Map<string, Origin>()];

  function originOf(url: URL): Origin {
    const origins = url.protocol === "https:" ? secure : plain;
    let origin = origins.get(url.host);
    if (!origin) {
      origin = new Origin(url.origin, settings, context);
      origins.set(url.host, origin);
    }
    return origin;
  }

  return {
    async fetch(request, next) {
      const url = new URL(request.url);
      const origin = originOf(url);
      const delayBefore = origin.delayMs;
      const loaded =
        Date.now() >= origin.knowledge.until ? await origin.load(isForeignResource(request, url)) : undefined;

      const { knowledge } = origin;
      if (knowledge.state === "failed")
        throw Object.assign(new Error(knowledge.message, { cause: { code: knowledge.code } }), {
          code: "ROBOTS_UNREACHABLE",
        });
      if (knowledge.state === "retrying")
        return { requeue: request, holdMs: Math.max(knowledge.until - Date.now(), 1) };
      // A request for robots.txt itself gets the copy that was just loaded, unless that was cut short.
      if (loaded && loaded.body.length <= settings.maxBytes && asksForRobots(request, url))
        return reuse(loaded, request);
      // A new Crawl-delay holds the host before the rules apply, since after a skip the next request would start at
      // once.
      if (knowledge.delayMs > delayBefore) return { requeue: request, holdMs: knowledge.delayMs };
      return decide(knowledge.policy, url).allowed ? next(request) : { skip: "robots" };
    },

    pace(host) {
      const origins = [plain.get(host), secure.get(host)].filter((origin) => origin !== undefined);
      if (origins.length === 0) return { perHost: 1 };
      const pace: Partial<Pace> = {};
      for (const { knowledge, delayMs } of origins) {
        if (knowledge.state === "retrying") pace.perHost = 1;
        if (delayMs > (pace.delayMs ?? 0)) pace.delayMs = delayMs;
      }
      return pace;
    },
  };
}

/** Whether it is for a file or a link on another origin than the page that named it. */
const isForeignResource = ({ resource, from = "" }: Request, { origin }: URL): boolean =>
  resource === true && URL.parse(from)?.origin !== origin;

function asksForRobots({ method = "GET" }: Request, { pathname, search }: URL): boolean {
  return pathname === "/robots.txt" && !search && method.toUpperCase() === "GET";
}

function reuse(response: Response, request: Request): Response {
  if (!request.stream) return { ...response };
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield response.body;
  }
  return { ...response, body: new Uint8Array(), stream: Object.assign(chunks(), { cancel: () => {} }) };
}
