import { validateHeaderName, validateHeaderValue } from "node:http";
import type { Extension, Request } from "@crawl/core";
import manifest from "../package.json" with { type: "json" };
import { httpError } from "./errors.ts";
import { isCredential, Seeds } from "./trust.ts";

export interface HeaderOptions {
  /** Default: `crawl/VERSION`. */
  userAgent?: string;
  /** Sent with every request, except that credentials go only to the origins of the start URLs. Default: none. */
  headers?: Record<string, string>;
  /** Whether a Referer is sent, as a browser would by default. Default: true. */
  referer?: boolean;
}

/** Completes each request's headers, and puts their names in lower case for the plugins that follow. */
export function headers({
  userAgent = `crawl/${manifest.version}`,
  headers: given,
  referer = true,
}: HeaderOptions): Extension {
  const all = lowerCased({
    "user-agent": userAgent,
    accept: "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "accept-encoding": "gzip, deflate, br, zstd",
    ...given,
  });
  for (const [name, value] of Object.entries(all)) checkHeader(name, value);
  const harmless = Object.fromEntries(Object.entries(all).filter(([name]) => !isCredential(name)));
  const hasSecrets = Object.keys(all).some(isCredential);
  return {
    name: "headers",
    stage: "prepare",
    setup() {
      const seeds = new Seeds();
      function usualFor(href: string): Record<string, string> {
        if (!hasSecrets && !seeds.hasPasswords) return harmless;
        const url = new URL(href);
        if (!seeds.trusts(url)) return harmless;
        const authorization = seeds.authorizationFor(url);
        return authorization ? { authorization, ...all } : all;
      }
      return {
        on: {
          seed(seed) {
            if (hasSecrets || seed.credentials) seeds.add(seed);
          },
        },
        fetch(request, next) {
          const usual = usualFor(request.url);
          const from = referer ? refererOf(request) : undefined;
          // Spread syntax is avoided here, since V8 would make a new hidden class for each request.
          const sent = Object.assign(
            from ? { referer: from } : {},
            usual,
            request.headers && lowerCased(request.headers),
          );
          return next(Object.assign({}, request, { headers: sent }));
        },
      };
    },
  };
}

const lowerCased = (named: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(named).map(([name, value]) => [name.toLowerCase(), value]));

function checkHeader(name: string, value: string): void {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  } catch (error) {
    throw httpError("CRAWL_BAD_OPTION", `The header "${name}" cannot be sent: ${(error as Error).message}`);
  }
}

/** The policy strict-origin-when-cross-origin. */
function refererOf({ url, from }: Request): string | undefined {
  const source = from === undefined ? null : URL.parse(from);
  if (!source || (source.protocol === "https:" && url.startsWith("http:"))) return undefined;
  const root = `${source.origin}/`;
  return url.startsWith(root) && source.href.length <= 4096 ? source.origin + source.pathname + source.search : root;
}
