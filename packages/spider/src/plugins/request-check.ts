import type { Extension, Logger, Request, RequestInit, Rule } from "@crawl/core";

declare module "@crawl/core" {
  interface RequestOptions {
    /** In a spider, sends the page's links through the rules. Default: only for start pages. */
    follow?: boolean;
  }
}

const REQUEST_KEYS = [
  ..."url method headers body json form handler errorHandler priority key dedupe session handleStatuses".split(" "),
  ..."bodyBase64 retries maxBytes truncate stream markupOnly meta follow depth from auxiliary resource sameAs".split(
    " ",
  ),
  ..."precedes after task seed widensScope id fragment retried redirects".split(" "),
];
/** An extracted link may be followed as it is. */
const LINK_KEYS = ["text", "nofollow"];
const RULE_KEYS = ["match", "processRequest", "processLinks"];
/** Scrapy's and Crawlee's option names, each with its name here. */
const FOREIGN_NAMES: Record<string, string> = {
  callback: "handler",
  label: "handler",
  errback: "errorHandler",
  userData: "meta",
  cb_kwargs: "meta",
  dont_filter: "dedupe: false",
  uniqueKey: "key",
  payload: "body",
  formdata: "form",
};

/** The first part of a value that JSON would lose or change: its path, and what it is. */
function notJson(value: unknown, path: string): string | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? undefined : `${path} is ${value}`;
  if (typeof value === "function" || typeof value === "symbol") return `${path} is a ${typeof value}`;
  if (typeof value !== "object" || value === null) return undefined;
  const isList = Array.isArray(value);
  if (!isList && Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) !== null)
    return `${path} is an instance of ${value.constructor?.name}`;
  for (const [key, inner] of Object.entries(value)) {
    const found =
      isList && inner === undefined
        ? `${path}[] is undefined`
        : notJson(inner, isList ? `${path}[]` : `${path}.${key}`);
    if (found) return found;
  }
  return undefined;
}

function checker(known: ReadonlySet<string>, logger: Logger): (options: Partial<RequestInit>, where: string) => void {
  const warned = new Set<string>();
  const once = (topic: string, message: string, url: string | undefined): unknown =>
    warned.has(topic) || (warned.add(topic) && logger.warn(message, { url }));
  return (options, where) => {
    for (const name in options) {
      if (known.has(name)) continue;
      const meant = Object.hasOwn(FOREIGN_NAMES, name)
        ? FOREIGN_NAMES[name]
        : [...known].find((each) => isLike(name, each));
      const advice = meant ? `Did you mean "${meant}"?` : "Put values of your own in meta.";
      once(name, `${where} has the unknown option "${name}". ${advice}`, options.url);
    }
    const problem = notJson(options.meta, "meta");
    if (problem) once(problem, `${where} has a meta that will not survive JSON: ${problem}.`, options.url);
  };
}

const isLike = (name: string, known: string): boolean =>
  name.replaceAll("_", "").toLowerCase().replace(/s$/, "") === known.toLowerCase().replace(/s$/, "");

/** Warns of request options and meta values that would be lost in silence. `added` are the plugins' options. */
export function requestCheck(rules: readonly Rule[], added: () => readonly string[]): Extension {
  return {
    name: "request-check",
    newLinksOnly: true,
    setup({ logger }) {
      const check = checker(new Set([...REQUEST_KEYS, ...LINK_KEYS, ...RULE_KEYS, ...added()]), logger);
      for (const [index, rule] of rules.entries()) check(rule, `Rule ${index + 1}`);
      return {
        admit(request: Request) {
          const { meta, follow, auxiliary, redirects, url } = request;
          // What a rule makes was checked with the rule.
          if (!meta.link && !meta.sitemap && !auxiliary && !redirects) check(request, `The request for ${url}`);
          return follow === undefined ? undefined : { ...request, meta: { ...meta, follow } };
        },
      };
    },
  };
}
