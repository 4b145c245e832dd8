import type { Extension, Request } from "@crawl/core";
import { isTrusted, Seeds } from "../trust.ts";
import { readCookieFile } from "./cookie-file.ts";
import { Jars } from "./jars.ts";

/** The session of resources on other origins. The line break keeps it apart from any name that a user would give. */
const ELSEWHERE = "\nelsewhere";

/** Keeps cookies for each session, and stores them with the crawl. The default session starts with those of `file`. */
export function cookies(file: string | undefined): Extension {
  return {
    name: "cookies",
    stage: "prepare",
    async setup(context) {
      const jars = new Jars(context, file === undefined ? undefined : await readCookieFile(file, context.logger));
      const seeds = new Seeds();

      function sessionOf({ session = "", resource, url, from }: Request): string {
        if (!resource) return session;
        const [target, page] = [new URL(url), URL.parse(from ?? "")];
        return seeds.trusts(target) || (page && isTrusted(page, target)) ? session : ELSEWHERE;
      }

      return {
        on: {
          seed: ({ url }) => seeds.add({ url }),
          setCookies: ({ url, session = "", lines, waitFor }) => waitFor(jars.accept(url, session, lines)),
        },
        afterCrawl() {
          if (jars.isFileUnused)
            context.logger.warn(`The cookie file ${file} has no cookie for the hosts that were asked.`);
        },
        async fetch(request, next) {
          const session = sessionOf(request);
          const stored = jars.areEmpty ? undefined : await jars.headerFor(request.url, session);
          const given = request.headers?.cookie;
          const response = await next(
            stored ? { ...request, headers: { ...request.headers, cookie: merge(given, stored) } } : request,
          );
          const received = "status" in response ? response.headers["set-cookie"] : undefined;
          if (received) await jars.accept(request.url, session, received.split("\n"));
          return response;
        },
      };
    },
  };
}

/** A cookie that the server has set replaces a given one of the same name. */
function merge(given: string | undefined, stored: string): string {
  if (!given) return stored;
  const nameOf = (pair: string): string | undefined => pair.split("=")[0];
  const names = stored.split("; ").map(nameOf);
  return [...given.split(/;\s*/).filter((pair) => pair && !names.includes(nameOf(pair))), stored].join("; ");
}
