import type { Message } from "../protocol/connection.ts";

/** The way to a server. Requests whose routes have the same `key` can use the same connection. */
export interface Route {
  key: string;
  url: URL;
  /** Whom the certificate must name: the URL's host, unless a Host header names another. */
  site: URL;
  proxy: URL | undefined;
  /** Whether the proxy is sent the requests themselves, instead of being asked for a tunnel. */
  isForwarded: boolean;
}

export function routeOf({ url, headers }: Message, proxyUrl: string | undefined): Route {
  if (proxyUrl === undefined && !headers?.host)
    return { key: url.origin, url, site: url, proxy: undefined, isForwarded: false };
  const proxy = proxyUrl === undefined ? undefined : new URL(proxyUrl);
  const isForwarded = url.protocol === "http:" && proxy?.protocol.startsWith("http") === true;
  const site = (headers?.host && URL.parse(`${url.protocol}//${headers.host}`)) || url;
  const key = isForwarded ? `${proxyUrl}` : `${proxyUrl ?? ""} ${url.origin} ${site.host}`;
  return { key, url, site, proxy, isForwarded };
}
