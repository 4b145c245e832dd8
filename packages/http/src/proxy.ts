import type { Extension, Request } from "@crawl/core";
import { getProxyForUrl } from "proxy-from-env";
import { refusal } from "./errors.ts";

export interface ProxyOptions {
  /**
   * A proxy's URL, several to use in turn, or `false` for none. A named session keeps to one until it has to retry.
   * Default: as `http_proxy`, `https_proxy`, `all_proxy` and `no_proxy` say, in either letter case.
   */
  proxy?: string | readonly string[] | false;
}

/** Picks each request's proxy, unless it names its own. */
export function proxy({ proxy: given }: ProxyOptions): Extension {
  const list = given ? [given].flat().map(proxyUrl) : [];
  return {
    name: "proxy",
    newLinksOnly: true,
    stage: "prepare",
    requestOptions: ["proxy"],
    setup() {
      let turn = 0;
      const bySession = new Map<string, string>();
      /** The proxy that each origin's requests named, so that its robots.txt is fetched through the same one. */
      const byOrigin = new Map<string, string | false>();
      const fromEnvironment =
        given === undefined && Object.keys(process.env).some((name) => /^(?:https?|all)_proxy$/i.test(name));

      function choose({ url, session, retried, proxy: own, auxiliary }: Request): string | false {
        const named = own ?? (auxiliary ? byOrigin.get(new URL(url).origin) : undefined);
        if (named !== undefined) return named && proxyUrl(named);
        if (list.length === 0) return fromEnvironment && environmentProxy(url);
        const chosen =
          (session !== undefined && !retried && bySession.get(session)) || (list[turn++ % list.length] as string);
        if (session !== undefined) bySession.set(session, chosen);
        return chosen;
      }

      return {
        admit({ url, proxy: own }) {
          if (own !== undefined) byOrigin.set(new URL(url).origin, own);
        },
        fetch(request, next) {
          const chosen = choose(request);
          return next(chosen ? { ...request, proxy: chosen } : request);
        },
      };
    },
  };
}

function environmentProxy(url: string): string | false {
  const found = getProxyForUrl(url);
  // The library gives a bare host:port the scheme of the page, but such a proxy speaks plain HTTP.
  const isBare = Object.values(process.env).includes(found.replace(/^\w+:\/\//, ""));
  return found !== "" && proxyUrl(isBare ? found.replace(/^\w+:\/\//, "") : found);
}

function proxyUrl(text: string): string {
  const url = URL.parse(text.includes("://") ? text.trim() : `http://${text.trim()}`);
  if (url && /^(?:https?|socks(?:5h?)?):$/.test(url.protocol)) return url.href;
  throw refusal(
    "CRAWL_BAD_OPTION",
    `"${text.replace(/^(\w+:\/\/)?.*@/s, "$1")}" is not a proxy's URL, such as http://host:3128 or socks5://host:1080.`,
  );
}
