import type { RequestInit } from "@crawl/core";
import { KINDS, type Kind, namesPage } from "@crawl/html/references";
import { type CheckAs, checkRequest, FAILED } from "./checks.ts";
import type { Reference } from "./records.ts";
import { looksLikeFile, type Site } from "./site.ts";
import type { Urls } from "./urls.ts";

const ROLES = { page: 1, stylesheet: 2, asset: 4, form: 8 };

export const pageRequest = (url: string): RequestInit => ({ url, handler: null, errorHandler: FAILED });

/** Turns references into requests: a page of the site is crawled, and anything else is checked. */
export class Follower {
  readonly #urls: Urls;
  readonly #site: Site;
  readonly #external: boolean;
  /** By URL, the `ROLES` that it has been met in. The engine would drop the repeats too, at many times the cost. */
  readonly #met: number[] = [];
  /** By URL, the least depth of a page that has linked to it. A shorter way must be offered too, for a depth limit. */
  readonly #depths: number[] = [];

  constructor(urls: Urls, site: Site, external: boolean) {
    this.#urls = urls;
    this.#site = site;
    this.#external = external;
  }

  *requestsFor(references: readonly Reference[], depth: number): Generator<[target: number, request: RequestInit]> {
    const met = this.#met;
    const depths = this.#depths;
    while (met.length < this.#urls.size) {
      met.push(0);
      depths.push(0);
    }
    for (const [target, index, text] of references) {
      const kind = KINDS[index] as Kind;
      const role = kind === "stylesheet" || kind === "form" ? kind : namesPage(kind) ? "page" : "asset";
      const roles = met[target] as number;
      if (role === "form" && roles & ROLES.page) continue;
      const isNearer = role === "page" && depth < (depths[target] as number);
      if ((roles & ROLES[role] && !isNearer) || this.#urls.isInvalid(target)) continue;
      if (role === "page") depths[target] = depth;
      met[target] = roles | ROLES[role];
      const request = this.#request(target, role, text);
      if (request) yield [target, request];
    }
  }

  #request(target: number, role: keyof typeof ROLES, text: string): RequestInit | undefined {
    const url = this.#urls.at(target);
    const check = (as: CheckAs): RequestInit => checkRequest(url, as);
    if (!this.#site.owns(url))
      return this.#external ? check(role === "page" || role === "form" ? "link" : "asset") : undefined;
    // Preloading or linking to a stylesheet must not cost a second request.
    if (role === "stylesheet" || /^[^?]*\.css(?:\?|$)/i.test(url)) return check("stylesheet");
    if (role === "asset") return check("asset");
    if (looksLikeFile(url)) return check("file");
    // As a link, it meets the guards against traps and signing out.
    return {
      ...pageRequest(url),
      meta: { link: { text, nofollow: false }, ...(role === "form" && { auditOf: role }) },
    };
  }
}
