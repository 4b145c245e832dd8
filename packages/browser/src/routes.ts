import type { Request } from "@crawl/core";

/** `#/cart` or `#!cart`. A bare `#/` or `#!/` is where an app starts, so it is the page itself. */
const ROUTE = /^(?:\/.|!(?!\/?$))/;
/** Stands for the route in a URL that is only ever a key. */
const MARK = "/%23route=";

export function routeOf(url: string): string | undefined {
  const hash = url.indexOf("#");
  return hash >= 0 && ROUTE.test(url.slice(hash + 1)) ? url.slice(hash + 1) : undefined;
}

/** As in a browser, a server's redirect keeps the fragment unless it names another. */
function inherited({ redirects }: Request): string | undefined {
  const last = redirects?.at(-1);
  return last && last.status >= 300 ? routeOf(last.url) : undefined;
}

/** Makes a request for an app's route a page of its own, for de-duplication, caches and incremental crawls alike. */
export function withRoute(request: Request): Request {
  const { url, fragment } = request;
  const route = fragment === undefined ? (routeOf(url) ?? inherited(request)) : routeOf(`#${fragment}`);
  if (route === undefined) return request;
  const bare = (href: string): string => href.split("#")[0] ?? href;
  const [, path = "", query] = /^([^?]*)(.*)$/s.exec(bare(request.sameAs ?? url)) ?? [];
  const sameAs = `${path.split(MARK)[0]}${MARK}${encodeURIComponent(route)}${query}`;
  return { ...request, url: `${bare(url)}#${route}`, sameAs };
}
