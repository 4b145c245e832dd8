import { unescape as percentDecode } from "node:querystring";
import type { Events } from "@crawl/core";

/** Header names that look like a secret's. */
export const isCredential = (name: string): boolean => /auth|cookie|token|key|secret|session|password/i.test(name);

/** Whether credentials for one URL may be sent to another: it has the same origin, or is its upgrade to https. */
export const isTrusted = (from: URL, to: URL): boolean =>
  from.origin === to.origin || (to.protocol === "https:" && from.host === to.host);

const basic = (username: string, password: string): string =>
  `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;

/** The Authorization for a URL's user name and password, if it has either. */
export const basicOf = ({ username, password }: URL): string | undefined =>
  username || password ? basic(percentDecode(username), percentDecode(password)) : undefined;

/**
 * The origins that the user named. They come only from the engine's `seed` event, since any request could claim to be
 * a seed.
 */
export class Seeds {
  readonly #origins = new Set<string>();
  /** By origin, and by URL as well, since two seeds on one origin may name different users. */
  readonly #authorizations = new Map<string, string>();

  get hasPasswords(): boolean {
    return this.#authorizations.size > 0;
  }

  add({ url, credentials }: Events["seed"]): void {
    const { origin, host, href } = new URL(url);
    this.#origins.add(origin);
    if (!credentials) return;
    const authorization = basic(credentials.username, credentials.password);
    for (const key of [href, origin, `https://${host}`])
      if (!this.#authorizations.has(key)) this.#authorizations.set(key, authorization);
  }

  /** Whether the URL is on a seed's origin, or on its upgrade to https. */
  trusts({ origin, host }: URL): boolean {
    return this.#origins.has(origin) || this.#origins.has(`http://${host}`);
  }

  /** The Authorization made from the user name and password in a seed's URL. A URL that has its own keeps them. */
  authorizationFor({ href, origin, username, password }: URL): string | undefined {
    return username || password ? undefined : (this.#authorizations.get(href) ?? this.#authorizations.get(origin));
  }
}
