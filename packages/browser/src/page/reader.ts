import { stripVTControlCharacters } from "node:util";
import { Dom } from "../dom/dom.ts";
import { browserError, firstLine } from "../errors.ts";
import type { Asked } from "../network/subrequests.ts";
import { Expander } from "./expander.ts";
import { pictureOf } from "./picture.ts";
import { namesFile, trailOf } from "./staying.ts";
import { endOfSteps, QUIET_MS, type Scene, settled, until } from "./waiting.ts";

export interface Shown {
  markup: string;
  picture: Uint8Array | undefined;
}

/** Takes a page through its steps: load, action, clicks and scrolls, and the wait for a selector. */
export class Reader {
  hasActed = false;
  readonly #scene: Scene;
  readonly #dom: Dom;
  readonly #expander: Expander;
  #doing: string | undefined;

  constructor(scene: Scene) {
    this.#scene = scene;
    this.#dom = new Dom(scene.tab);
    this.#expander = new Expander(scene, this.#dom);
  }

  async read(maxLength: number): Promise<Shown> {
    const { tab, request, steps, settings } = this.#scene;
    const { waitFor, action, click, scroll } = steps;
    const dom = this.#dom;
    await tab.page.goto(request.url, { waitUntil: "commit", timeout: 0 });
    await dom.attach();
    let isMatched = !waitFor;
    if (!waitFor || action || click || scroll) {
      await until(() => dom.isLoaded());
      await settled(this.#scene);
      await this.#awaitCaptured();
      // The selector may be there only before the steps, or only after them.
      if (waitFor) isMatched = await dom.matches(waitFor);
      if (action) await this.#act(action);
      await this.#expander.run();
    }
    if (waitFor && !isMatched) {
      this.#doing = `nothing matched "${waitFor}" (waitFor, --wait-for)`;
      await until(() => dom.matches(waitFor));
      this.#doing = undefined;
      await this.#expander.run();
    }
    await this.#awaitCaptured();
    const markup = await dom.markup(maxLength);
    return { markup, picture: settings.picture ? await pictureOf(this.#scene, dom) : undefined };
  }

  /** Whether a navigation ends the reading. If not, it is refused and the page stays. */
  mayLeave(asked: Asked): boolean {
    if (trailOf(this.#scene.request).stays || namesFile(asked.url)) return false;
    return this.#expander.mayLeave(asked);
  }

  whyLate(): string {
    const [waited] = this.#scene.subrequests.pending.keys();
    return this.#doing ?? (waited ? `it was still waiting for ${waited.url}` : "a script keeps it busy");
  }

  close(): void {
    this.#dom.close();
  }

  /** A slow API is waited for longer than a page's other requests, and so is what its answer leads to. */
  async #awaitCaptured(): Promise<void> {
    const { capture } = this.#scene;
    let busyAt = -Infinity;
    await until(() => {
      if (capture?.pending) busyAt = performance.now();
      return performance.now() >= Math.min(busyAt + QUIET_MS, endOfSteps(this.#scene));
    });
  }

  async #act(name: string): Promise<void> {
    const { tab, request, settings, deadline } = this.#scene;
    this.hasActed = true;
    this.#doing = `the action "${name}" was still running`;
    // Playwright's own time-out comes first, since it says what was waited for.
    tab.page.setDefaultTimeout(Math.max(1, Math.round((deadline - performance.now()) * 0.9)));
    try {
      await settings.actions[name]?.(tab.page, request);
    } catch (error) {
      const waited = /waiting for .*/.exec(stripVTControlCharacters(String(error)))?.[0];
      const message = `The action "${name}" failed: ${firstLine(error)}${waited ? ` It was ${waited}` : ""}`;
      throw browserError("CRAWL_RENDER_ACTION", message, error);
    }
    this.#doing = undefined;
    await settled(this.#scene);
  }
}
