import { isIP } from "node:net";
import type { Context } from "@crawl/core";
import type { SerializedCookie } from "tough-cookie";
import { hostOf } from "../url.ts";
import type { CookieFile } from "./cookie-file.ts";
import type { Jar } from "./jar.ts";

/** How many jars stay in memory. The others are read from the storage when they are needed. */
const MAX_IN_MEMORY = 2000;

/** What is stored, as JSON text, under "DOMAIN SESSION". */
interface Stored {
  /** Absent from a jar of format 1, which holds the cookies of all the domains that end in its two labels. */
  format?: 2;
  cookies: SerializedCookie[];
  /** The digest of the cookie file that was loaded into it. Loading that again would undo the server's changes. */
  file?: string;
}

interface Loaded {
  json: string | undefined;
  jar: Jar | undefined;
}

/** A jar for each session and cookie domain, so that the cost of a cookie does not grow with the number of hosts. */
export class Jars {
  /** Until there is a cookie, nothing is looked up, and the library is not loaded. */
  areEmpty: boolean;
  /** Whether requests were made, and the cookie file had nothing for any of their hosts. */
  isFileUnused: boolean | undefined;
  readonly #context: Context;
  readonly #file: CookieFile | undefined;
  /** Least recently loaded first. */
  readonly #loaded = new Map<string, Loaded>();
  #library: typeof import("./jar.ts") | undefined;

  constructor(context: Context, file: CookieFile | undefined) {
    this.#context = context;
    this.#file = file;
    this.areEmpty = !context.resumed && !context.shared && !file;
  }

  async headerFor(url: string, session: string): Promise<string | undefined> {
    const cookies = [];
    for (const domain of domainsOf(hostOf(new URL(url)))) {
      const { jar } = await this.#load(domain, session);
      if (jar) cookies.push(...jar.cookiesFor(url));
    }
    return this.#library?.headerOf(cookies);
  }

  async accept(url: string, session: string, lines: string[]): Promise<void> {
    this.areEmpty = false;
    this.#library ??= await import("./jar.ts");
    const host = hostOf(new URL(url));
    for (const [domain, cookies] of this.#library.parseLines(lines, host)) {
      if (!domainsOf(host).includes(domain)) continue;
      const loaded = await this.#load(domain, session);
      loaded.jar ??= new this.#library.Jar();
      const before = loaded.jar.content;
      loaded.jar.accept(cookies, url);
      if (loaded.jar.content === before) continue;
      loaded.json = this.#store(domain, session, { cookies: loaded.jar.serialize(), file: this.#file?.digest });
    }
  }

  async #load(domain: string, session: string): Promise<Loaded> {
    const name = `${domain} ${session}`;
    const known = this.#loaded.get(name);
    // Another worker may have changed a shared jar, so it is read each time.
    if (known && !this.#context.shared) return known;
    const knownJson = known?.json;
    const json = await this.#context.storage.get<string>(name);
    const jar = known && json === knownJson ? known.jar : await this.#build(domain, session, json);
    const latest = this.#loaded.get(name);
    // If another request loaded or changed the jar meanwhile, its version is at least as new.
    if (latest && (latest !== known || latest.json !== knownJson || json === knownJson)) return latest;
    const loaded = { json, jar };
    this.#loaded.set(name, loaded);
    if (this.#loaded.size > MAX_IN_MEMORY)
      for (const oldest of [...this.#loaded.keys()].slice(0, MAX_IN_MEMORY / 2)) this.#loaded.delete(oldest);
    return loaded;
  }

  async #build(domain: string, session: string, json: string | undefined): Promise<Jar | undefined> {
    const stored = json === undefined ? undefined : (JSON.parse(json) as Stored);
    if (this.#file?.byDomain.size && this.isFileUnused !== false) this.isFileUnused = !this.#file.byDomain.has(domain);
    const isFileNew = session === "" && stored?.file !== this.#file?.digest;
    const fromFile = isFileNew ? this.#file?.byDomain.get(domain) : undefined;
    if (!stored && !fromFile) return undefined;
    this.#library ??= await import("./jar.ts");
    const jar = new this.#library.Jar();
    const own = stored && !stored.format ? await this.#split(domain, session, stored) : stored?.cookies;
    jar.restore([...(own ?? []), ...(fromFile ?? [])]);
    return jar;
  }

  /** Moves the cookies of a jar of format 1 to jars of their own domains, and gives those that stay. */
  async #split(domain: string, session: string, { cookies }: Stored): Promise<SerializedCookie[]> {
    const byDomain = new Map<string, SerializedCookie[]>([[domain, []]]);
    for (const cookie of cookies) {
      const own = String(cookie.domain).toLowerCase();
      if (!byDomain.get(own)?.push(cookie)) byDomain.set(own, [cookie]);
    }
    for (const [other, moved] of byDomain) {
      if (!(await this.#context.storage.get(`${other} ${session}`))) this.#store(other, session, { cookies: moved });
    }
    const staying = byDomain.get(domain) ?? [];
    // Last, so that whoever finds this jar in format 2 finds the others too.
    this.#store(domain, session, { cookies: staying });
    return staying;
  }

  #store(domain: string, session: string, stored: Stored): string {
    const json = JSON.stringify({ format: 2, ...stored });
    this.#context.storage.set(`${domain} ${session}`, json);
    return json;
  }
}

/**
 * The domains whose cookies a host may get. The widest is first, so that a jar of format 1 is split before its parts
 * are read.
 */
function domainsOf(host: string): string[] {
  if (isIP(host)) return [host];
  const labels = host.split(".");
  return labels.length < 3 ? [host] : labels.slice(1).map((_, index) => labels.slice(-2 - index).join("."));
}
