import type { Context, Request, Response } from "@crawl/core";
import type { Browser } from "playwright-core";
import type { Chromium } from "../chromium/chromium.ts";
import type { Tab } from "../chromium/tab.ts";
import type { Tabs } from "../chromium/tabs.ts";
import { browserError, firstLine } from "../errors.ts";
import { PageCookies } from "../network/cookies.ts";
import { without } from "../network/headers.ts";
import { type Asked, type HeaderFixes, Subrequests } from "../network/subrequests.ts";
import type { Settings, Steps } from "../options.ts";
import { Capture } from "./capture.ts";
import { Reader, type Shown } from "./reader.ts";
import { displayable, redirection, rendered } from "./responses.ts";
import { stayingScript, trailOf } from "./staying.ts";
import { QUIET_MS } from "./waiting.ts";

/** What the renders of one run share. */
export interface Shared {
  settings: Settings;
  context: Context;
  chromium: Chromium;
  tabs: Tabs;
  fixes: HeaderFixes;
}

/** One page's time in the browser. */
export class Render {
  readonly #shared: Shared;
  readonly #request: Request;
  readonly #document: Response;
  readonly #steps: Steps;
  readonly #cookies: PageCookies;
  readonly #subrequests: Subrequests;
  #held: { browser: Browser; tab: Promise<Tab> } | undefined;
  #reader: Reader | undefined;
  #mayReuseTab = false;

  constructor(shared: Shared, request: Request, document: Response, steps: Steps) {
    this.#shared = shared;
    this.#request = request;
    this.#document = document;
    this.#steps = steps;
    this.#cookies = new PageCookies(request, document);
    this.#subrequests = new Subrequests(request, shared.context, this.#cookies, shared.fixes);
  }

  get isQuiet(): boolean {
    return this.#subrequests.isQuiet(QUIET_MS);
  }

  async run(): Promise<Response> {
    const { settings, context, chromium, tabs } = this.#shared;
    const { signal } = context;
    signal.throwIfAborted();
    const browser = await chromium.get();
    signal.throwIfAborted();
    const taking = tabs.take(browser, this.#request);
    this.#held = { browser, tab: taking };
    const deadline = performance.now() + settings.timeoutMs;
    let fail = (_: unknown): void => {};
    const abandon = (): void => fail(signal.reason);
    const died = (): void => fail(browserError("CRAWL_RENDER_CRASHED", "The browser died while it rendered the page"));
    const timer = setTimeout(() => {
      const why = this.#reader?.whyLate() ?? "the browser did not open it";
      fail(
        browserError(
          "CRAWL_RENDER_TIMEOUT",
          `Not rendered within ${settings.timeoutMs} ms (timeoutMs, --timeout): ${why}`,
        ),
      );
    }, settings.timeoutMs);
    signal.addEventListener("abort", abandon);
    browser.on("disconnected", died);
    try {
      return await new Promise((resolve, reject) => {
        fail = reject;
        taking
          .then((tab) => this.#visit(tab, deadline))
          .then(resolve, (error) => (browser.isConnected() ? reject(coded(error)) : died()));
      });
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abandon);
      browser.off("disconnected", died);
      this.#subrequests.close();
      const { count, first } = this.#subrequests.failures;
      if (count && !signal.aborted) this.#warn(`${count} of the page's own requests failed, first ${first}`);
    }
  }

  async release(): Promise<void> {
    if (!this.#held) return;
    const { browser, tab } = this.#held;
    if (this.#mayReuseTab) return this.#shared.tabs.keep(await tab, this.#request);
    const closing = tab.then(({ context }) => context.close());
    await this.#shared.chromium.awaitClosing(browser, closing);
  }

  async #visit(tab: Tab, deadline: number): Promise<Response> {
    const [request, document, steps, subrequests] = [this.#request, this.#document, this.#steps, this.#subrequests];
    const { settings } = this.#shared;
    const maxBytes = request.maxBytes ?? settings.maxBytes;
    const warn = (message: string): void => this.#warn(message);
    await this.#cookies.seed(tab.context);
    const { stays } = trailOf(request);
    if (stays) await tab.addScript(stayingScript(true));
    const capture = settings.capture && new Capture(settings.capture, maxBytes);
    const reader = new Reader({ tab, request, steps, settings, subrequests, capture, deadline, warn });
    this.#reader = reader;
    const outcome = await this.#show(tab, reader, capture, maxBytes);
    const response =
      "markup" in outcome
        ? {
            ...rendered(document, outcome.markup, maxBytes, request.truncate),
            ...(capture && { captured: capture.finish(warn) }),
            ...(outcome.picture && { picture: outcome.picture }),
          }
        : redirection(document, request, outcome, reader.hasActed);
    const lines = await this.#cookies.changes(tab.context);
    // An action or the script for staying may have changed the tab itself, and a click may still be under way.
    this.#mayReuseTab = !stays && !reader.hasActed && !(steps.click && !("markup" in outcome));
    const headers = without(response.headers, /^set-cookie$/);
    return { ...response, headers: lines.length ? { ...headers, "set-cookie": lines.join("\n") } : headers };
  }

  /** Gives what the page shows, or the navigation by which it left. */
  async #show(tab: Tab, reader: Reader, capture: Capture | undefined, maxBytes: number): Promise<Shown | Asked> {
    const blocked: readonly string[] = this.#shared.settings.block;
    let isServed = false;
    let crashed = (): void => {};
    try {
      return await new Promise((resolve, reject) => {
        crashed = () => reject(browserError("CRAWL_RENDER_CRASHED", "The page crashed, perhaps for lack of memory"));
        tab.page.on("crash", crashed);
        tab.answer = async (asked, kind) => {
          if (blocked.includes(kind)) return undefined;
          if (kind === "xhr" && capture) return capture.watch(asked, this.#subrequests.fetch(asked));
          if (kind !== "navigation") return this.#subrequests.fetch(asked);
          if (isServed) return void (reader.mayLeave(asked) && resolve(asked));
          isServed = true;
          return displayable(this.#document);
        };
        reader.read(maxBytes + 1).then(resolve, reject);
      });
    } finally {
      tab.answer = undefined;
      tab.page.off("crash", crashed);
      reader.close();
    }
  }

  #warn(message: string): void {
    const { url } = this.#request;
    this.#shared.context.logger.warn(`${url}: ${message}`, { url });
  }
}

const coded = (error: unknown): unknown =>
  (error as { code?: unknown }).code
    ? error
    : browserError("CRAWL_RENDER_FAILED", `The page could not be rendered: ${firstLine(error)}`, error);
