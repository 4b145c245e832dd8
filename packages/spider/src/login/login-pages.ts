export const LOGIN = /(?:log|sign)[-_]?[io]n|auth/i;
/** Parameters that say where to go afterwards, or differ on each visit. */
const INCIDENTAL_PARAM = /next|return|redirect|continue|dest|back|url$|state|nonce|token|sid$|sess/i;

const placeOf = ({ host, pathname }: URL): string => host + pathname.replace(/(?:;[^/]*|\/)$/, "");

/** The addresses at which a site asks for its log-in. */
export class LoginPages {
  readonly #pages = new Map<string, { place: string; params: [string, string][] }>();

  add(href: string): void {
    const url = new URL(href);
    // In /index.php?title=Special:UserLogin, only the query tells the page from all others.
    const params = LOGIN.test(url.pathname)
      ? []
      : [...url.searchParams].filter(([name, value]) => !INCIDENTAL_PARAM.test(name) && !/^(?:\/|https?:)/.test(value));
    const page = { place: placeOf(url), params };
    this.#pages.set(JSON.stringify(page), page);
  }

  has(href: string, base?: string): boolean {
    const url = URL.parse(href, base);
    if (!url) return false;
    return [...this.#pages.values()].some(
      ({ place, params }) =>
        place === placeOf(url) && params.every(([name, value]) => url.searchParams.get(name) === value),
    );
  }
}
