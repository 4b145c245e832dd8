import type { Browser, BrowserContext, CDPSession, Page } from "playwright-core";
import { type Answer, intercept } from "../network/intercept.ts";
import { stayingScript } from "../page/staying.ts";

/** What a tab holds apart from its origins' data. It can be cleared only from inside the next page. */
const FRESH_START = `if (window === top && location.protocol.startsWith("http")) { name = ""; sessionStorage.clear() }`;

/** A page of the browser, in a context that it shares with no other. */
export class Tab {
  readonly browser: Browser;
  readonly context: BrowserContext;
  readonly page: Page;
  readonly session: CDPSession;
  readonly mainFrame: string;
  /** Answers the page's requests. Without it, they are all refused. */
  answer: Answer | undefined;
  pagesShown = 0;
  #hasCrashed = false;

  private constructor(browser: Browser, page: Page, session: CDPSession, mainFrame: string) {
    this.browser = browser;
    this.context = page.context();
    this.page = page;
    this.session = session;
    this.mainFrame = mainFrame;
    page.on("crash", () => {
      this.#hasCrashed = true;
    });
  }

  static async open(browser: Browser, userAgent: string | undefined): Promise<Tab> {
    const context = await browser.newContext({ userAgent, serviceWorkers: "block", acceptDownloads: false });
    try {
      const page = await context.newPage();
      const session = await context.newCDPSession(page);
      const tab = new Tab(browser, page, session, (await session.send("Page.getFrameTree")).frameTree.frame.id);
      await session.send("Page.enable");
      await tab.addScript(`${FRESH_START}; ${stayingScript(false)}`);
      await intercept(session, tab.mainFrame, () => tab.answer);
      return tab;
    } catch (error) {
      await context.close();
      throw error;
    }
  }

  /** Has every later page run a script before its own, in the crawler's world. */
  async addScript(source: string): Promise<void> {
    await this.session.send("Page.addScriptToEvaluateOnNewDocument", { source, worldName: "crawl" });
  }

  get isAlive(): boolean {
    return !this.#hasCrashed && this.browser.isConnected();
  }

  /** A click may have opened a pop-up, which would live on. */
  get isSound(): boolean {
    return this.isAlive && this.context.pages().length === 1;
  }

  /** Leaves nothing of a page but the scripts and styles that the browser may use again. */
  async clear(url: string): Promise<void> {
    // First, since a page may write to its storage until it has gone.
    await this.page.goto("about:blank", { timeout: 0 });
    await Promise.all([
      this.session.send("Storage.clearDataForOrigin", { origin: new URL(url).origin, storageTypes: "all" }),
      this.session.send("Page.resetNavigationHistory"),
      this.context.clearCookies(),
    ]);
  }
}
