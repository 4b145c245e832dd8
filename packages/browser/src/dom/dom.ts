import type { Tab } from "../chromium/tab.ts";
import { browserError, firstLine } from "../errors.ts";
import { KEEPER } from "./keeper.ts";
import { CONTENT, IS_LOADED, LOAD_LAZY_IMAGES, markupUpTo, matchOf } from "./scripts.ts";

export interface Content {
  size: number;
  hash: number;
  turns: number;
}

/** Reads a page from a world of its own, where nothing that the page's scripts redefine has changed. */
export class Dom {
  readonly #tab: Tab;
  #world: number | undefined;
  #isClosed = false;

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  async attach(): Promise<void> {
    const { session, mainFrame: frameId } = this.#tab;
    this.#world = (await session.send("Page.createIsolatedWorld", { frameId, worldName: "crawl" })).executionContextId;
  }

  /** Ends whatever still waits on this page, before the tab shows another. */
  close(): void {
    this.#isClosed = true;
  }

  isLoaded(): Promise<boolean> {
    return this.#evaluate(IS_LOADED);
  }

  async matches(selector: string): Promise<boolean> {
    const answer = await this.#evaluate<boolean | "invalid" | "deeper">(matchOf(selector));
    if (answer === "invalid")
      throw browserError("CRAWL_BAD_OPTION", `"${selector}" is not a CSS selector (waitFor, --wait-for)`);
    // Playwright's selectors cross into shadow roots, but cost a script in each page.
    return answer === "deeper" ? (await this.#tab.page.locator(`css=${selector}`).count()) > 0 : answer;
  }

  /** From now on, rows that the page takes away stay in its markup. Call it before `content` and `stride`. */
  keepRows(): Promise<void> {
    return this.#evaluate(KEEPER);
  }

  content(): Promise<Content> {
    return this.#evaluate(CONTENT);
  }

  /** Scrolls a little further; or, in a virtual list that `hasFetched` since the last stride, a little back. */
  stride(hasFetched: boolean): Promise<"more" | "blank" | "end"> {
    return this.#evaluate(`keeper.stride(${hasFetched})`);
  }

  /** Also gives the size of the page. */
  loadLazyImages(): Promise<{ width: number; height: number }> {
    return this.#evaluate(LOAD_LAZY_IMAGES);
  }

  /** The markup, cut to a number of characters before it leaves the browser. */
  async markup(maxLength: number): Promise<string> {
    const url = await this.#evaluate<string>("location.href");
    if (!url.startsWith("http")) throw new Error(`it left for ${url}`);
    return this.#evaluate(markupUpTo(maxLength));
  }

  async #evaluate<T>(expression: string): Promise<T> {
    if (this.#isClosed) throw new Error("it was closed");
    const { result, exceptionDetails } = await this.#tab.session.send("Runtime.evaluate", {
      expression,
      contextId: this.#world,
      returnByValue: true,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(firstLine(result.description));
    return result.value;
  }
}
