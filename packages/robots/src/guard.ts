import type { Context, Fetched, Next, Pace, Request, Response } from "@crawl/core";
import { Origin, type Settings } from "./origin.ts";
import { decide } from "./policy.ts";

/** Enforces the robots.txt of every origin that one run meets. */
export interface Guard {
  /** Passes the request to `next` if it may be sent now. */
  fetch: (request: Request, next: Next) => Promise<Fetched>;
  pace: (host: string) => Partial<Pace> | undefined;
}

interface Situation {
  url: URL;
  origin: Origin;
  delayBefore: number;
  loaded?: Response;
}

type Awaitable<T> = T | Promise<T>;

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

  /** `loaded` is the robots.txt, if it was fetched for this request. `delayBefore` is the Crawl-delay until then. */
  function enforce(request: Request, next: Next, { url, origin, delayBefore, loaded }: Situation): Awaitable<Fetched> {
    const { knowledge } = origin;
    if (knowledge.state === "failed") {
      const error = new Error(knowledge.message, { cause: { code: knowledge.code } });
      return Promise.reject(Object.assign(error, { code: "ROBOTS_UNREACHABLE" }));
    }
    if (knowledge.state === "retrying") return { requeue: request, holdMs: Math.max(knowledge.until - Date.now(), 1) };
    // A request for robots.txt itself gets the copy that was just loaded, unless that was cut short.
    if (loaded && loaded.body.length <= settings.maxBytes && asksForRobots(request, url)) return reuse(loaded, request);
    // A new Crawl-delay holds the host before the rules apply, since after a skip the next request would start at once.
    if (knowledge.delayMs > delayBefore) return { requeue: request, holdMs: knowledge.delayMs };
    return decide(knowledge.policy, url).allowed ? next(request) : { skip: "robots" };
  }

  return {
    fetch(request, next) {
      const url = new URL(request.url);
      const origin = originOf(url);
      const situation = { url, origin, delayBefore: origin.delayMs };
      if (Date.now() < origin.knowledge.until) return Promise.resolve(enforce(request, next, situation));
      return origin
        .load(isForeignResource(request, url))
        .then((loaded) => enforce(request, next, { ...situation, loaded }));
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
