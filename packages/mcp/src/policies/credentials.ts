import type { Extension } from "@crawl/core";
import { parseAddress } from "@crawl/jobs/address";
import { type McpOptions, optionError } from "../options.ts";

/** The cookie jar of all other origins. The operator's cookie file fills only the common one. */
const UNNAMED = "unnamed origins";

function originOf(text: string): string {
  const url = parseAddress(text);
  if (url && !url.includes("*")) return new URL(url).origin;
  throw optionError(`--origin: "${text}" is not one site's address, such as https://wiki.example.com.`);
}

/**
 * Sends the operator's headers and cookies to the origins that the operator named, and nowhere else. It is inside the
 * redirect plugin, so it judges each hop afresh.
 */
export function credentials(options: McpOptions, warn: (message: string) => void): Extension[] {
  const { origins = [], headers = {}, cookieFile, render } = options;
  const named = new Set(origins.map(originOf));
  if (Object.keys(headers).length === 0 && cookieFile === undefined) return [];
  if (named.size === 0) warn("--header and --cookies are sent to no site. Name the sites that get them with --origin.");
  else if (render)
    throw optionError("--render cannot be used with --origin: a page's scripts could pass on its headers and cookies.");
  const fetch: Extension["fetch"] = (request, next) =>
    named.has(new URL(request.url).origin)
      ? next({ ...request, headers: { ...headers, ...request.headers } })
      : next({ ...request, session: UNNAMED });
  return [{ name: "named-origins", stage: "flow", fetch }];
}
