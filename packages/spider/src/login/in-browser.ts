import type { Context, Request, RequestInit, Response } from "@crawl/core";
import { isHtml, select } from "@crawl/html";
import type { LoginFields } from "./options.ts";
import { COMPLAINT, noticeOf } from "./refusal.ts";
import type { Exchange } from "./traffic.ts";

/** A log-in's progress, which the browser updates from page to page. */
interface Filling {
  readonly fields: Readonly<Record<string, unknown>>;
  readonly sent: Set<string>;
  password?: string;
  asksForPassword?: boolean;
}

/**
 * Renders a document, with `fetch` for its requests, and sends the steps of a log-in that it shows. It gives the page as
 * it ends, or a redirect with a `hop` if it navigates.
 */
type FormFiller = (page: {
  request: Request;
  document: Response;
  filling: Filling;
  fetch: Context["fetch"];
}) => Promise<Response>;

declare module "@crawl/core" {
  interface Provides {
    /** Browsers that can fill in a log-in form that a script builds. */
    formFillers?: Record<string, FormFiller>;
  }
}

/** A page of a log-in, and the hops that led to it. */
export interface Loaded {
  page: Response;
  hops: Exchange["hops"];
}

/** What a log-in in the browser needs of the attempt that it is part of. */
export interface LoginChannel {
  /** For a page's own request, whose `meta` must stay the same object. */
  subrequest: (init: RequestInit) => Promise<Loaded>;
  navigate: (init: RequestInit) => Promise<Loaded>;
  /** Stores the cookies that a page's scripts have set. */
  store: (request: Request, response: Response) => Promise<void>;
  /** Is told where the values are about to go. */
  announce: (url: string) => void;
}

const MAX_PAGES = 6;
const REFUSED: Omit<Response, "url"> = { status: 403, headers: {}, body: new Uint8Array() };

export const hasScript = (page: Response): boolean =>
  page.status < 400 && isHtml(page) && select(page).css("script, [onsubmit]").length > 0;

const withoutQuery = (url: string): string => url.replace(/[?#].*/, "");
const setsCookie = ({ headers }: Response): boolean => Boolean(headers["set-cookie"]);

/** Signs in through a form that a script builds or sends. Its requests keep the rules of a plain log-in. */
export class BrowserLogin {
  readonly #fillIn: FormFiller;
  readonly #channel: LoginChannel;
  readonly #filling: Filling;
  /** The hops since the password was typed. */
  readonly #hops: Exchange["hops"] = [];
  #gotCookie = false;
  #danger: string | undefined;

  constructor(fillIn: FormFiller, channel: LoginChannel, fields: LoginFields) {
    this.#fillIn = fillIn;
    this.#channel = channel;
    this.#filling = { fields, sent: new Set() };
  }

  /** Gives the page that it ends on, and the one that took the password; or nothing, if the site asked for no values. */
  async run(start: Loaded): Promise<{ end: Response; formUrl: string } | undefined> {
    const filling = this.#filling;
    let [loaded, formUrl] = [start, start.page.url];
    for (let count = 0; count < MAX_PAGES; count++) {
      const { page: document, hops } = loaded;
      const request = hops.at(-1)?.request;
      const isSent = filling.password !== undefined;
      // Past the password, only a return to the form's own page needs another look.
      const isOver = isSent && withoutQuery(document.url) !== withoutQuery(formUrl);
      if (!request || isOver || !isHtml(document) || document.status >= 400)
        return this.#judged(document, formUrl, false);
      if (!isSent) formUrl = document.url;
      const fetch = (init: RequestInit): Promise<Response> => this.#subrequest(init, document.url);
      const shown = await this.#fillIn({ request, document, filling, fetch });
      if (this.#danger) throw new Error(this.#danger);
      await this.#channel.store(request, shown);
      this.#gotCookie ||=
        filling.password !== undefined &&
        (shown.headers["set-cookie"] ?? "") !== (document.headers["set-cookie"] ?? "");
      if (!shown.hop) return this.#judged(shown, formUrl, filling.asksForPassword === true, isSent);
      const { method, body, headers } = shown.hop;
      const next = { url: shown.headers.location ?? "", method, body, headers, from: document.url };
      if (!this.#maySend(next, document.url)) throw new Error(this.#danger);
      loaded = this.#heard(await this.#channel.navigate(next));
    }
    throw new Error(`${withoutQuery(start.page.url)} led through ${MAX_PAGES} pages without an end`);
  }

  #judged(
    end: Response,
    formUrl: string,
    showsForm: boolean,
    isReloaded = false,
  ): { end: Response; formUrl: string } | undefined {
    const { fields, sent, password } = this.#filling;
    if (sent.size === 0 && !showsForm) return undefined;
    const [place, notice] = [withoutQuery(formUrl), noticeOf(end, fields as LoginFields)];
    if (password === undefined && showsForm)
      throw new Error(
        `no value is given for the password in ${place}. Name the field as its input's name or id, or "password"`,
      );
    if (password === undefined)
      throw new Error(`${place} took ${[...sent].join(" and ")}, but asked for no password${notice}`);
    const answer = this.#hops.findLast(({ request }) => this.#holdsPassword(request.body))?.response;
    const status = [answer?.status ?? 0, end.status === 401 ? 401 : 0].find((each) => each >= 400);
    const isAskedAgain = showsForm && (isReloaded || !this.#gotCookie || COMPLAINT.test(notice));
    const sign = status ? `the site answered HTTP ${status}` : isAskedAgain && "the site asked for the password again";
    if (sign) throw new Error(`${place} did not accept the values: ${sign}${notice}`);
    if (!this.#gotCookie && !this.#hops.some(({ request }) => request.headers?.cookie))
      throw new Error(`${place} set no cookie. If the site keeps a token instead, give that in a header: --header`);
    return { end, formUrl };
  }

  async #subrequest(init: RequestInit, from: string): Promise<Response> {
    // An error would be logged with the URL, which may hold the password.
    if (!this.#maySend(init, from)) return { url: init.url, ...REFUSED };
    const { page } = this.#heard(await this.#channel.subrequest(init));
    const target = [307, 308].includes(page.status) && URL.parse(page.headers.location ?? "", init.url);
    const { origin } = new URL(init.url);
    if (!target || target.origin === origin || init.body === undefined || this.#filling.sent.size === 0) return page;
    this.#danger ??= `${origin} redirects the log-in's values to ${target.origin}, where they are not sent`;
    return { url: init.url, ...REFUSED };
  }

  #heard(loaded: Loaded): Loaded {
    if (this.#filling.password === undefined) return loaded;
    this.#hops.push(...loaded.hops);
    this.#gotCookie ||= loaded.hops.some(({ response }) => setsCookie(response));
    return loaded;
  }

  #maySend({ url, body }: RequestInit, from: string): boolean {
    const { password } = this.#filling;
    const holdsPassword = this.#holdsPassword(body);
    if (password !== undefined && [...new URL(url).searchParams.values()].includes(password))
      this.#danger ??= `the form in ${withoutQuery(from)} would put the password in a URL`;
    else if (holdsPassword && from.startsWith("https:") && !url.startsWith("https:"))
      this.#danger ??= `the form in ${withoutQuery(from)} would send the password unencrypted, to ${withoutQuery(url)}`;
    else if (holdsPassword) this.#channel.announce(url);
    return this.#danger === undefined;
  }

  /** As it is, in JSON, or in a form. */
  #holdsPassword(body: string | undefined): boolean {
    const { password } = this.#filling;
    if (password === undefined || body === undefined) return false;
    const inForm = String(new URLSearchParams({ "": password })).slice(1);
    return [password, JSON.stringify(password).slice(1, -1), encodeURIComponent(password), inForm].some((text) =>
      body.includes(text),
    );
  }
}
