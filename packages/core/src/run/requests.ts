import type { Skip } from "../contract/page.ts";
import type { Request, RequestInit, RequestOptions, Target } from "../contract/request.ts";
import { crawlError } from "../errors.ts";
import { merge } from "../merge.ts";

/** Recent results of `resolve`. Most links lead where others just did, and parsing them is most of their cost. */
const resolvedUrls = new Map<string, string>();
const MAX_RESOLVED_URLS = 4096;

/** Returns an http(s) URL's normalised `href`, or else why it cannot be fetched. */
export function resolve(url: string, base?: string): string | Skip {
  const known = resolvedUrls.get(url);
  if (known) return known;
  const parsed = URL.parse(url, base);
  if (!parsed) return { skip: "invalid-url" };
  const { protocol, href } = parsed;
  if (protocol !== "https:" && protocol !== "http:") return { skip: "scheme" };
  if (resolvedUrls.size >= MAX_RESOLVED_URLS) resolvedUrls.clear();
  resolvedUrls.set(href, href);
  return href;
}

export function initOf(target: Target, options?: RequestOptions): RequestInit {
  if (typeof target === "string") return merge(options, { url: target });
  if (typeof target === "object" && target !== null && "href" in target) return merge(options, { url: target.href });
  if (typeof target?.url !== "string") {
    throw crawlError("CRAWL_BAD_REQUEST", "Only a URL, or an object with a url, can be requested.");
  }
  return options ? merge(merge(options, target), { meta: merge(options.meta, target.meta ?? {}) }) : target;
}

function refuse({ url }: RequestInit, problem: string): never {
  throw crawlError("CRAWL_BAD_REQUEST", `The request for ${url} ${problem}.`);
}

function encodeForm(form: NonNullable<RequestOptions["form"]>): string {
  if (Symbol.iterator in form) return String(new URLSearchParams(form));
  const pairs = Object.entries(form).flatMap(([name, values]) =>
    [values]
      .flat()
      .flatMap((value): [string, string][] => (value === undefined || value === null ? [] : [[name, String(value)]])),
  );
  return String(new URLSearchParams(pairs));
}

/** Turns `json` or `form` into a method, a type and a body. */
export function withBody(init: RequestInit): RequestInit {
  if (init.json === undefined && init.form === undefined) return init;
  const { json, form, ...rest } = init;
  if ([json, form, rest.body].filter((body) => body !== undefined).length > 1)
    refuse(init, "has more than one of body, json and form");
  if (form !== undefined && (typeof form !== "object" || !form)) refuse(init, "has a form that is not an object");
  if (form && rest.method?.toUpperCase() === "GET")
    return {
      ...rest,
      url: rest.url.replace(/(\?[^#]*)?(#.*)?$/, (_, query) => `${query ? `${query}&` : "?"}${encodeForm(form)}`),
    };
  const type = form ? "application/x-www-form-urlencoded" : "application/json";
  const hasType = Object.keys(rest.headers ?? {}).some((name) => name.toLowerCase() === "content-type");
  const headers = hasType ? rest.headers : { "content-type": type, ...rest.headers };
  return { ...rest, method: rest.method ?? "POST", headers, body: form ? encodeForm(form) : JSON.stringify(json) };
}

/** Whether a value is plainly JSON within a few levels. That is much quicker to see than by writing it out. */
function isShallowJson(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return typeof value !== "bigint";
  if (levels === 0 || Object.getPrototypeOf(value) !== Object.prototype || "toJSON" in value) return false;
  for (const key in value) if (!isShallowJson((value as Record<string, unknown>)[key], levels - 1)) return false;
  return true;
}

export function checkRequest(request: Request): void {
  if (request.body !== undefined && typeof request.body !== "string")
    refuse(request, "has a body that is not a string");
  if (!Number.isFinite(request.priority ?? 0)) refuse(request, "has a priority that is not a number");
  try {
    if (!isShallowJson(request.meta, 2)) JSON.stringify(request.meta);
  } catch {
    refuse(request, "has a meta that is not JSON");
  }
}
