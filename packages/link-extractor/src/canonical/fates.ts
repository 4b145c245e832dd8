import type { Context, Request } from "@crawl/core";

/** What became of a URL in this crawl. `to` is the key of another page. */
type Fate = { is: "items" | "nothing" | "unchanged" } | { is: "redirect" | "copy"; to: string };

/** Whether the items of a page that names another can be dropped. `unknown` may change as the crawl goes on. */
export type Verdict = "drop" | "keep" | "unknown";

const FATE = "fate ";
/** A longer chain of canonicals and redirects counts as broken. */
const MAX_CHAIN = 30;

/** What each page of a crawl gave. It is committed with the page, so it holds across kills and between workers. */
export class Fates {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  /** The key of a URL as it is written, in the request's session. */
  keyOf(url: string, { session }: Request): string {
    return this.#context.keyOf({ url, session });
  }

  /** Records a page's fate. The URLs that redirected to it, and its `sameAs`, are recorded as leading to it. */
  note(request: Request, fate: Fate | undefined, url = request.url): void {
    const { storage, lasting } = this.#context;
    const key = this.keyOf(url, request);
    for (const other of [...(request.redirects ?? []).map((hop) => hop.url), request.sameAs ?? url]) {
      const otherKey = this.keyOf(other, request);
      const isNamed = fate && "to" in fate && fate.to === otherKey && other === request.sameAs;
      if (otherKey !== key && !isNamed) storage.set(FATE + otherKey, { is: "redirect", to: key }, request);
    }
    if (!fate) return;
    storage.set(FATE + key, fate, request);
    // An incremental crawl does not handle an unchanged page, so what it gave must be known from before.
    const lastingKey = FATE + this.keyOf(request.sameAs ?? url, request);
    if (fate.is === "items") lasting.set(lastingKey, true, request);
    else if (fate.is !== "unchanged") lasting.delete(lastingKey, request);
  }

  /**
   * Follows the canonicals from page `key`, which names `target`. If `isFinal`, the crawl is over, so a page never
   * reached is broken.
   */
  async verdict(key: string, target: string, isFinal: boolean): Promise<Verdict> {
    // Its canonical may have redirected back to it, and so have given its items already.
    if ((await this.#context.storage.get<Fate>(FATE + key))?.is === "items") return "drop";
    const chain = new Set([key]);
    // If the chain breaks after another copy, that copy keeps its items, so this page's can be dropped.
    let metCopy = false;
    for (let at = target; !chain.has(at) && chain.size <= MAX_CHAIN; ) {
      chain.add(at);
      const fate = await this.#context.storage.get<Fate>(FATE + at);
      if (!fate) return isFinal ? (metCopy ? "drop" : "keep") : "unknown";
      if (!("to" in fate)) {
        const gave = fate.is === "items" || (fate.is === "unchanged" && (await this.#context.lasting.get(FATE + at)));
        return gave || metCopy ? "drop" : "keep";
      }
      metCopy ||= fate.is === "copy";
      at = fate.to;
    }
    return "keep";
  }
}
