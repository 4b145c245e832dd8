import { Cookie, CookieJar, cookieCompare, MemoryCookieStore, type SerializedCookie } from "tough-cookie";

// Chromium's limits. Past the first, it keeps the 150 that were used last.
const [MAX_COOKIES, KEPT_COOKIES, MAX_COOKIE_BYTES, MAX_AGE_SECONDS] = [180, 150, 4096, 400 * 86_400];
// Not strict, as browsers are not: they take a cookie with no name, or for a domain such as "localhost".
const LENIENT = { looseMode: true, allowSpecialUseDomain: true };

/** The cookies of one session whose domain is one and the same. tough-cookie applies the rules of RFC 6265. */
export class Jar {
  readonly #store = new MemoryCookieStore();
  readonly #rules = new CookieJar(this.#store, LENIENT);

  /** Takes cookies as they were stored, in place of any of the same name and path. */
  restore(stored: readonly SerializedCookie[]): void {
    for (const cookie of stored.flatMap((json) => Cookie.fromJSON(json) ?? [])) {
      fixExpiry(cookie, cookie.lastAccessed);
      cookie.path &&= plainPath(cookie.path);
      void this.#store.putCookie(cookie);
    }
    this.#trim();
  }

  accept(cookies: Cookie[], url: string): void {
    for (const cookie of cookies) this.#rules.setCookieSync(cookie, forMatching(url), { ignoreError: true });
    this.#trim();
  }

  cookiesFor(url: string): Cookie[] {
    return this.#rules.getCookiesSync(forMatching(url));
  }

  serialize(): SerializedCookie[] {
    return this.#all().map((cookie) => cookie.toJSON());
  }

  /** A fingerprint of the cookies, which tells a real change from a cookie that is merely set again. */
  get content(): string {
    return this.#all().join("\n");
  }

  #all(): Cookie[] {
    const byPath = Object.values(this.#store.idx).flatMap((paths) => Object.values(paths));
    return byPath.flatMap((byName) => Object.values(byName)).sort(byCreation);
  }

  #trim(): void {
    const all = this.#all();
    const live = all.filter((cookie) => (cookie.expiryTime() ?? Infinity) > Date.now());
    const recent = (): Cookie[] => live.reverse().sort((a, b) => Number(b.lastAccessed) - Number(a.lastAccessed));
    const kept = new Set(live.length > MAX_COOKIES ? recent().slice(0, KEPT_COOKIES) : live);
    for (const cookie of all) {
      if (!kept.has(cookie)) void this.#store.removeCookie(cookie.domain ?? "", cookie.path ?? "", cookie.key);
    }
  }
}

const byCreation = (a: Cookie, b: Cookie): number => a.creationIndex - b.creationIndex;

/** Sorts the cookies of Set-Cookie lines by the domain that they are for. */
export function parseLines(lines: string[], host: string): Map<string, Cookie[]> {
  const byDomain = new Map<string, Cookie[]>();
  for (const line of lines) {
    // A copy, since a V8 slice would keep all of the reply's headers alive.
    const cookie = Cookie.parse(` ${line}`.slice(1), { loose: true });
    if (!cookie || cookie.key.length + cookie.value.length > MAX_COOKIE_BYTES) continue;
    const domain = cookie.cdomain() || host;
    fixExpiry(cookie, new Date());
    cookie.path &&= plainPath(cookie.path);
    if (!byDomain.get(domain)?.push(cookie)) byDomain.set(domain, [cookie]);
  }
  return byDomain;
}

export const headerOf = (cookies: Cookie[]): string =>
  cookies
    .sort(cookieCompare)
    .map((cookie) => cookie.cookieString())
    .join("; ");

/** tough-cookie counts Max-Age from a cookie's last use, so one that is in use would never expire. */
function fixExpiry(cookie: Cookie, received: Cookie["lastAccessed"]): void {
  if (cookie.maxAge === null) return;
  const seconds = Math.min(Number(cookie.maxAge), MAX_AGE_SECONDS);
  cookie.expires = new Date(seconds > 0 ? (Number(received) || Date.now()) + seconds * 1000 : 0);
  cookie.maxAge = null;
}

/** One spelling for a cookie's path and a request's. It leaves `%25` alone, so that a stored path is not decoded twice. */
const plainPath = (path: string): string =>
  path.replace(/(?:%(?!25)[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURI(escapes);
    } catch {
      return escapes.toUpperCase();
    }
  });

/** tough-cookie decodes a request's path but not a cookie's. This gives it a URL that decodes to `plainPath`. */
function forMatching(href: string): string {
  if (!href.includes("%")) return href;
  const { origin, pathname } = new URL(href);
  return origin + encodeURI(plainPath(pathname));
}
