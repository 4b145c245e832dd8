import type { Page, Request } from "@crawl/core";
import { decode } from "@crawl/html";

/** `#/cart` or `#!cart`. A bare `#/` or `#!/` is where an app starts, so it is the page itself. */
const ROUTE = /^(?:\/.|!(?!\/?$))/;
/** Stands for the route in a URL that is only ever a key. */
const MARK = "/%23route=";

/** A URL without its fragment. */
export const bare = (url: string): string => url.split("#")[0] ?? url;

/** A second `#` begins an anchor within the route. */
export function routeOf(url: string): string | undefined {
  const fragment = url.split("#")[1] ?? "";
  return ROUTE.test(fragment) ? fragment : undefined;
}

/** As in a browser, a server's redirect keeps the fragment unless it names another. */
function inherited({ redirects }: Request): string | undefined {
  const last = redirects?.at(-1);
  return last && last.status >= 300 ? routeOf(last.url) : undefined;
}

/** Docsify links to a heading of the page as `#/guide?id=setup`. Other apps mean a record by `id`. */
function withoutAnchor(route: string, page: Page): string | undefined {
  const [, path, query] = /^([^?]*)\?(id=[^&]+)$/.exec(route) ?? [];
  if (path !== (routeOf(page.url) ?? "/").split("?")[0]) return route;
  const text = decode(page);
  const at = text.indexOf(` id="${new URLSearchParams(query).get("id")}"`);
  return at >= 3 && /<h[1-6]/.test(text.slice(at - 3, at)) ? routeOf(`#${path}`) : route;
}

/** Makes a request for an app's route a page of its own, for de-duplication, caches and incremental crawls alike. */
export function withRoute(request: Request, page: Page | undefined): Request {
  const { url, fragment } = request;
  const asked = fragment === undefined ? (routeOf(url) ?? inherited(request)) : routeOf(`#${fragment}`);
  const route = asked && page ? withoutAnchor(asked, page) : asked;
  if (route === undefined) return request;
  const [, path = "", query] = /^([^?]*)(.*)$/s.exec(bare(request.sameAs ?? url)) ?? [];
  const sameAs = `${path.split(MARK)[0]}${MARK}${encodeURIComponent(route)}${query}`;
  return { ...request, url: `${bare(url)}#${route}`, sameAs };
}
