import { setTimeout as sleep } from "node:timers/promises";
import type { Context, Fetched, Next, Request, Response } from "@crawl/core";
import { Attempt } from "./attempt.ts";
import { offersSignOut } from "./form.ts";
import { Generation } from "./generation.ts";
import type { LoginSession } from "./options.ts";
import type { LoginTraffic } from "./traffic.ts";

/** Past either limit, the crawl signs in again only if a page that used to load now asks for the log-in too. */
const MAX_LOGINS_A_PAGE = 2;
/** Log-ins in a row after which no repeated page loaded. */
const MAX_USELESS_LOGINS = 4;
const REFUSALS = [401, 403];
const MAX_FORM_PAGE_BYTES = 2_000_000;

/** In a repeated request's `meta`: how many log-ins it has caused. */
type Repeated = { loginsCaused?: number };

export interface Settings {
  script: (session: LoginSession) => unknown;
  retries: number;
  retryDelayMs: number;
}

/** Keeps one run signed in. */
export class Session {
  /** The first start URL. */
  base: string | undefined;
  readonly #context: Context;
  readonly #traffic: LoginTraffic;
  readonly #settings: Settings;
  readonly #generation: Generation;
  #attempt: Attempt | undefined;
  #signingIn: Promise<void> | undefined;
  #uselessLogins = 0;
  #lastOpen: string | undefined;

  constructor(context: Context, traffic: LoginTraffic, settings: Settings) {
    this.#context = context;
    this.#traffic = traffic;
    this.#generation = new Generation(context);
    this.#settings = settings;
  }

  /** Signs in, once for all concurrent callers. A failure stops the run. */
  signIn(): Promise<void> {
    this.#signingIn ??= this.#tryToSignIn().finally(() => {
      this.#signingIn = undefined;
    });
    return this.#signingIn;
  }

  async fetch(request: Request, next: Next): Promise<Fetched> {
    if (request.session) return next(request);
    // It is queued again, not sent after the wait: all waiting requests would then start at once, despite the host's
    // delay.
    if (this.#signingIn) return this.#signingIn.then(() => ({ requeue: request }));
    const generation = await this.#generation.current();
    const isOutdated = async (): Promise<boolean> => generation !== (await this.#generation.current());
    this.#traffic.outdated.set(request.meta, isOutdated);
    const { loginsCaused } = request.meta as Repeated;
    // A cache would replay the redirect to the log-in page, but replays nothing to a retry.
    let notAFile: unknown;
    const fetched = await next(
      loginsCaused === undefined ? request : { ...request, retried: request.retried || 1 },
    ).catch(async (error: unknown) => {
      notAFile = error;
      return (await this.#formInPlaceOfFile(request, error)) ?? Promise.reject(error);
    });
    if (!this.#isLapse(request, fetched)) {
      if ("status" in fetched && fetched.status < 400) {
        if (loginsCaused !== undefined) this.#uselessLogins = 0;
        if (!request.auxiliary && !request.method) this.#lastOpen = request.url;
      }
      return fetched;
    }
    const mayCause = (loginsCaused ?? 0) < MAX_LOGINS_A_PAGE && this.#uselessLogins < MAX_USELESS_LOGINS;
    const isWorthIt = mayCause || (!(await isOutdated()) && (await this.#hasLapsed()));
    if ((await isOutdated()) || this.#signingIn) return { requeue: repeat(request, loginsCaused ?? 0) };
    if (!isWorthIt) return notAFile ? Promise.reject(notAFile) : this.#giveUp(request, fetched);
    this.#uselessLogins++;
    this.#context.logger.info(`${request.url} asks for the log-in, so the crawl signs in again.`);
    await this.signIn();
    return { requeue: repeat(request, (loginsCaused ?? 0) + 1) };
  }

  async #tryToSignIn(): Promise<void> {
    const { script, retries, retryDelayMs } = this.#settings;
    const { signal, stop } = this.#context;
    this.#generation.advance();
    for (let tried = 0; !signal.aborted; tried++) {
      const attempt = new Attempt(this.#context, this.#traffic, this.base);
      try {
        await attempt.run(script);
        // Other workers go on meanwhile. What they sent before the jar was complete is of the old session.
        this.#generation.advance();
        await attempt.handOver();
        this.#generation.advance();
        attempt.asksAgain ??= this.#attempt?.asksAgain;
        this.#attempt = attempt;
        return;
      } catch (error) {
        const { code = "", message = String(error) } = Object(error);
        // A refusal is never repeated, which could lock the account.
        const isTransient = /^E[A-Z_]+$/.test(code) || (attempt.last?.status ?? 0) >= 500;
        if (!isTransient || tried >= retries)
          stop("login", { failure: `Cannot log in: ${message.replace(/\.?$/, ".")}` });
        else await sleep(retryDelayMs * 2 ** tried, undefined, { signal }).catch(() => {});
      }
    }
  }

  #isLapse({ url, redirects }: Request, fetched: Fetched): boolean {
    const { loginPages } = this.#traffic;
    if ("skip" in fetched) return false;
    const asks = "requeue" in fetched ? loginPages.has(fetched.requeue.url) : this.#showsForm(fetched);
    return asks && !loginPages.has(url) && !loginPages.has(redirects?.[0]?.url ?? url);
  }

  /** Whether the log-in form came in place of a page. Some sites keep the form on every page, beside a way to sign out. */
  #showsForm(response: Response): boolean {
    const { status } = response;
    if (status !== 200 && !REFUSALS.includes(status)) return false;
    return this.#attempt?.asksAgain?.(response) === true && (status !== 200 || !offersSignOut(response));
  }

  /** A download that got a web page keeps nothing of it, so the page is fetched again to see whether it is the form. */
  async #formInPlaceOfFile(request: Request, error: unknown): Promise<Response | undefined> {
    if (Object(error).code !== "CRAWL_NOT_A_FILE" || request.body !== undefined) return undefined;
    const { url, from, resource } = request;
    const asPage = { url, from, resource, cache: false, maxBytes: MAX_FORM_PAGE_BYTES, truncate: true };
    const page = await this.#context.fetch(asPage).catch(() => undefined);
    return page && this.#isLapse(request, page) ? page : undefined;
  }

  /** Fetches the last page that loaded. That tells a lapsed session from a page that this user may never see. */
  async #hasLapsed(): Promise<boolean> {
    const url = this.#lastOpen;
    if (url === undefined) return false;
    const asked = { url, cache: false, handleStatuses: [301, 302, 303, 307, 308] };
    const answer = await this.#context.fetch(asked).catch(() => undefined);
    if (!answer) return false;
    const { location } = answer.headers;
    const hasLapsed = location
      ? this.#traffic.loginPages.has(location, url)
      : REFUSALS.includes(answer.status) || this.#showsForm(answer);
    if (hasLapsed) this.#lastOpen = undefined;
    return hasLapsed;
  }

  #giveUp(request: Request, fetched: Fetched): Fetched {
    // Where the form is on a page that members land on too, such as the home page, a redirect to it is an ordinary one.
    const isOrdinary = this.#traffic.loginPages.has(this.#attempt?.last?.url ?? "");
    if ("status" in fetched || isOrdinary || (request.auxiliary && !request.resource)) return fetched;
    const message = "It redirects to the log-in page even after signing in";
    throw Object.assign(new Error(message), { code: "CRAWL_LOGIN", permanent: true });
  }
}

/** The request again, from before its redirects, since those may have led to the log-in. */
function repeat(request: Request, loginsCaused: number): Request {
  const [first] = request.redirects ?? [];
  const start = first?.method === "GET" ? { url: first.url, redirects: undefined } : {};
  const meta = { ...request.meta, loginsCaused };
  return { ...request, ...start, meta };
}
