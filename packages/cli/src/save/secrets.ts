import type { SiteOptions } from "@crawl/jobs";
import { Code } from "./source-text.ts";

// Anything that is not known to be harmless is taken for a secret.
const PLAIN_HEADER =
  /^(?:accept(?:-\w+)?|user-agent|referer|origin|from|cache-control|pragma|dnt|content-type|x-requested-with)$/i;
const PLAIN_FIELD = /^(?!.*(?:pass|pw|pin|code|key|token|secret))(?:u|.*(?:user|name|login|mail|remember).*)$/i;
const URL_WITH_SECRET =
  /^(?:[a-z][\w+.-]*:\/\/)?[^/\s@]*:[^\s@]*@|^\w+:\/\/[^/\s]+@|[?&][\w-]*(?:password|pwd|token|secret|key)=/i;

/** Takes the secrets out of a job's options, and puts a reading of the environment in the place of each. */
export class Secrets {
  /** The environment variables that the job will read, with what each is for. */
  readonly needed = new Map<string, string>();

  hide(
    options: SiteOptions & Partial<Record<"target" | "pages" | "links" | "redirects", unknown>>,
  ): Record<string, unknown> {
    const { headers, login, redis, urls, target, proxy, output, snapshot, pages, links, redirects } = options;
    const url = (given: unknown, name: string): unknown =>
      Array.isArray(given)
        ? given.map((each) => url(each, name))
        : typeof given === "string" && URL_WITH_SECRET.test(given)
          ? this.#read(name, `the ${name} address, with its password`)
          : given;
    const mapped = (given: object, map: (name: string, value: string) => unknown): object =>
      Object.fromEntries(Object.entries(given).map(([name, value]) => [name, map(name, value)]));
    const header = (name: string, value: string): unknown =>
      PLAIN_HEADER.test(name) ? value : this.#read(name, `the ${name} header`);
    const field = (name: string, value: string): unknown =>
      value.startsWith("env:") || PLAIN_FIELD.test(name) ? value : this.#read(`login ${name}`, `the log-in's ${name}`);
    return {
      ...options,
      urls: url(urls, "start"),
      target: url(target, "start"),
      proxy: url(proxy, "proxy"),
      ...mapped({ output, snapshot, pages, links, redirects }, (name, value) => url(value, name)),
      redis: redis && { ...redis, url: url(redis.url, "redis") },
      headers: headers && mapped(headers, header),
      login: typeof login === "object" ? { url: url(login.url, "login"), fields: mapped(login.fields, field) } : login,
    };
  }

  #read(label: string, purpose: string): Code {
    const stem = `CRAWL_${label.toUpperCase().replace(/[^A-Z\d]+/g, "_")}`.replace(/_$/, "");
    let name = stem;
    for (let count = 2; this.needed.has(name); count++) name = `${stem}_${count}`;
    this.needed.set(name, purpose);
    return new Code(`secret("${name}")`);
  }
}
