import type { Locator } from "playwright-core";
import type { Dom } from "../dom/dom.ts";
import { browserError, firstLine } from "../errors.ts";
import type { Asked } from "../network/subrequests.ts";
import { bare } from "../routes.ts";
import { type Change, Changes } from "./changes.ts";
import { endOfSteps, type Scene, until } from "./waiting.ts";

const CLICK_MS = 2000;
/** How long a page gets to show what it has fetched. */
const RENDER_MS = 50;

/** Clicks and scrolls until nothing more comes, or a bound is met. */
export class Expander {
  readonly #scene: Scene;
  readonly #dom: Dom;
  readonly #changes: Changes;
  readonly #endsAt: number;
  /** How long a page that asks for nothing gets to show more, as after a timer. */
  readonly #patienceMs: number;
  #taken = 0;
  #isStopped = false;
  #isStepping = false;
  #isCovered = false;

  constructor(scene: Scene, dom: Dom) {
    this.#scene = scene;
    this.#dom = dom;
    this.#changes = new Changes(scene, dom);
    this.#endsAt = endOfSteps(scene);
    this.#patienceMs = scene.settings.settleMs / 2;
  }

  /** Clicks and scrolls take turns, since a list may scroll for a while and then show a button. */
  async run(): Promise<void> {
    const { click, scroll } = this.#scene.steps;
    if (click || scroll) await this.#dom.keepRows();
    if (click) await this.#clickAll(click);
    while (scroll && !this.#isStopped) {
      const hasGrown = (await this.#step(() => this.#sweep(), this.#patienceMs)) === "more";
      if (!hasGrown && !(click && (await this.#clickAll(click)))) return;
    }
  }

  /** A step may reload the page or post a form, as a consent button does. To follow a link would lose the page. */
  mayLeave({ url, method }: Asked): boolean {
    if (!this.#isStepping || method === "POST" || url === bare(this.#scene.request.url)) return true;
    this.#stop(`a click or scroll leads to another page, ${url}`);
    return false;
  }

  /** Scrolls to where the page now ends. Where a list has no rows yet, it waits for those that were asked for. */
  async #sweep(): Promise<void> {
    const { subrequests, settings } = this.#scene;
    let since = performance.now();
    for (let hasFetched = false; performance.now() < this.#endsAt; ) {
      const state = await this.#dom.stride(hasFetched);
      if (state === "end") return;
      hasFetched = !subrequests.isQuiet(performance.now() - since, since);
      if (!hasFetched) continue;
      const limit = Math.min(this.#endsAt, performance.now() + settings.settleMs * (state === "blank" ? 3 : 1));
      await until(() => subrequests.isQuiet(RENDER_MS, since) || performance.now() >= limit);
      since = performance.now();
    }
  }

  /** Takes the matches in turn, each for as long as it brings more. Gives whether any did. */
  async #clickAll(selector: string): Promise<boolean> {
    const { page } = this.#scene.tab;
    const enabled = ':scope:not(:disabled, [aria-disabled="true"])';
    const matches = page.locator(selector).filter({ visible: true }).locator(enabled);
    let count = await matches.count().catch((error: unknown) => {
      if (!/selector|parsing/i.test(firstLine(error))) throw error;
      throw browserError("CRAWL_BAD_OPTION", `"${selector}" is not a selector (click, --click)`, error);
    });
    let hasGrown = false;
    for (let index = 0; index < count && !this.#isStopped; ) {
      const press = (): Promise<Change> =>
        this.#step(() => this.#click(matches.nth(index)), index === count - 1 ? this.#patienceMs : 0);
      // The click may take away a page of a virtual list.
      if (this.#scene.steps.scroll) await this.#sweep();
      let change = await press();
      // The click closed a toggle that was open, so a second one opens it again.
      if (change === "undone" && (await matches.count()) === count) change = await press();
      hasGrown ||= change === "more";
      let left = await matches.count();
      // A button may hide while it loads.
      if (left <= index && change === "more") {
        await this.#changes.after(async () => {}, this.#patienceMs, this.#endsAt);
        left = await matches.count();
      }
      if (change !== "more" && left >= count) index++;
      count = left;
    }
    return hasGrown;
  }

  /** With the mouse; or, under a banner that covers it, by an event. */
  async #click(target: Locator): Promise<void> {
    this.#isCovered ||= await target.click({ trial: true, timeout: CLICK_MS }).then(
      () => false,
      () => true,
    );
    const clicking = this.#isCovered
      ? target.dispatchEvent("click", {}, { timeout: CLICK_MS })
      : target.click({ force: true, noWaitAfter: true, timeout: CLICK_MS });
    // It may have gone since it was counted.
    await clicking.catch(() => {});
  }

  async #step(step: () => Promise<unknown>, patienceMs: number): Promise<Change> {
    const { maxSteps } = this.#scene.settings;
    if (this.#taken++ >= maxSteps) this.#stop(`it met the limit of ${maxSteps} steps (maxSteps, --max-steps)`);
    if (performance.now() >= this.#endsAt) this.#stop("its time was up (timeoutMs, --timeout)");
    if (this.#isStopped) return "none";
    this.#isStepping = true;
    const change = await this.#changes.after(step, patienceMs, this.#endsAt);
    this.#isStepping = false;
    if (performance.now() >= this.#endsAt) this.#stop("its time was up (timeoutMs, --timeout)");
    return change;
  }

  #stop(reason: string): void {
    if (!this.#isStopped) this.#scene.warn(`read before its end, since ${reason}`);
    this.#isStopped = true;
  }
}
