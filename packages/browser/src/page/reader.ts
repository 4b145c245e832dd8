import { stripVTControlCharacters } from "node:util";
import { browserError, firstLine } from "../errors.ts";
import type { Asked } from "../network/subrequests.ts";
import { Dom } from "./dom.ts";
import { Expander } from "./expander.ts";
import { type Scene, settled, until } from "./waiting.ts";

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

  async read(maxLength: number): Promise<string> {
    const { tab, request, steps } = this.#scene;
    const { waitFor, action, click, scroll } = steps;
    const dom = this.#dom;
    await tab.page.goto(request.url, { waitUntil: "commit", timeout: 0 });
    await dom.attach();
    let isMatched = !waitFor;
    if (!waitFor || action || click || scroll) {
      await until(() => dom.isLoaded());
      await settled(this.#scene);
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
    return dom.markup(maxLength);
  }

  /** Whether a navigation ends the reading. If not, it is refused and the page stays. */
  mayLeave(asked: Asked): boolean {
    return this.#expander.mayLeave(asked);
  }

  whyLate(): string {
    const [waited] = this.#scene.subrequests.pending.keys();
    return this.#doing ?? (waited ? `it was still waiting for ${waited.url}` : "a script keeps it busy");
  }

  close(): void {
    this.#dom.close();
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
