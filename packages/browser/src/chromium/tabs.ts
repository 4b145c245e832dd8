import { setTimeout as sleep } from "node:timers/promises";
import type { Request } from "@crawl/core";
import type { Browser } from "playwright-core";
import { sharedHeaders } from "../network/subrequests.ts";
import type { Chromium } from "./chromium.ts";
import { Tab } from "./tab.ts";

/** Whatever a tab leaks is given back after this many pages. */
const MAX_PAGES = 200;
/** A page whose script never yields cannot be left. */
const CLEAR_MS = 5000;

/** A tab keeps the scripts that it was sent, so it serves only requests that would be sent the same. */
const identityOf = (request: Request): string => JSON.stringify([request.session ?? "", sharedHeaders(request)]);

/** Keeps cleared tabs for later pages, since opening one costs several times as much as showing a page in it. */
export class Tabs {
  readonly #chromium: Chromium;
  readonly #maxIdle: number;
  /** Oldest first. */
  readonly #idle: { identity: string; tab: Tab }[] = [];

  constructor(chromium: Chromium, maxIdle: number) {
    this.#chromium = chromium;
    this.#maxIdle = maxIdle;
  }

  async take(browser: Browser, request: Request): Promise<Tab> {
    const identity = identityOf(request);
    const index = this.#idle.findLastIndex((idle) => idle.identity === identity && idle.tab.isSound);
    const [kept] = index < 0 ? [] : this.#idle.splice(index, 1);
    return kept?.tab ?? Tab.open(browser, request.headers?.["user-agent"]);
  }

  /** Takes back the tab that showed a request's page. */
  async keep(tab: Tab, request: Request): Promise<void> {
    const clear = (): Promise<boolean> => {
      const cleared = tab.clear(request.url).then(() => true);
      return Promise.race([cleared, sleep(CLEAR_MS, false, { ref: false })]).catch(() => false);
    };
    if (++tab.pagesShown >= MAX_PAGES || !tab.isSound || !(await clear())) return this.#close(tab);
    this.#idle.push({ identity: identityOf(request), tab });
    const oldest = this.#idle.length > this.#maxIdle && this.#idle.shift();
    if (oldest) await this.#close(oldest.tab);
  }

  #close(tab: Tab): Promise<void> {
    return this.#chromium.awaitClosing(tab.browser, tab.context.close());
  }
}
