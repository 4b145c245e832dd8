import { isNavigation, KINDS, type Kind, namesPage } from "@crawl/html/references";
import type { Reference } from "../collect/records.ts";
import type { Graph } from "./graph.ts";
import { ReferrerTable } from "./referrers.ts";

const AS_ASSET = 1;
export const AS_PAGE = 2;

/** Who refers to each of the site's URLs, and how many clicks away it is. */
export class Links {
  /** By URL: 0 if nothing refers to it, and otherwise `AS_PAGE` or `AS_ASSET`. */
  readonly referred: Uint8Array;
  readonly referrers: ReferrerTable;
  readonly #graph: Graph;
  readonly #landings: Int32Array;
  readonly #isOwn: Uint8Array;
  readonly #outgoing = new Map<number, Int32Array>();

  constructor(graph: Graph) {
    const ids = { length: graph.urls.size };
    this.#graph = graph;
    this.#landings = Int32Array.from(ids, (_, id) => graph.landingOf(id));
    this.#isOwn = Uint8Array.from(ids, (_, id) => Number(graph.isOwn(id)));
    this.referrers = new ReferrerTable(ids.length);
    this.referred = new Uint8Array(ids.length);
  }

  add(source: number, references: readonly Reference[]): void {
    const outgoing = new Set<number>();
    for (const [target, index] of references) {
      const kind = KINDS[index] as Kind;
      if (namesPage(kind) && kind !== "form") this.referred[target] = AS_PAGE;
      else this.referred[target] ||= AS_ASSET;
      if (isNavigation(kind) && this.#leadsInside(target)) outgoing.add(target);
    }
    this.#outgoing.set(source, Int32Array.from(outgoing));
    this.eachInlink(source, references, (id, text) => this.referrers.add(id, source, text));
  }

  /** Visits the site's URLs that `source` counts as a referrer of. For an HTML page only links and frames count. */
  eachInlink(source: number, references: readonly Reference[], visit: (id: number, text: string) => void): void {
    for (const [target, index, text] of references) {
      const landing = this.#landings[target] as number;
      if (!this.#leadsInside(target) || (!isNavigation(KINDS[index] as Kind) && this.#graph.pages.has(landing)))
        continue;
      if (target !== source) visit(target, text);
      if (landing !== target && landing !== source) visit(landing, text);
    }
  }

  #leadsInside(target: number): boolean {
    return Boolean(this.#isOwn[target] || this.#isOwn[this.#landings[target] as number]);
  }

  /** A breadth-first walk from the start pages. A redirect is no click. It frees the links, so it works once. */
  takeClicks(): Map<number, number> {
    const clicks = new Map<number, number>();
    const reach = (id: number, count: number): void => {
      if (clicks.has(id)) return;
      clicks.set(id, count);
      reach(this.#landings[id] as number, count);
    };
    for (const id of this.#graph.tables.start.keys()) reach(id, 0);
    // A Map's iterator also visits what is added meanwhile, so it is the queue.
    for (const [id, count] of clicks) for (const target of this.#outgoing.get(id) ?? []) reach(target, count + 1);
    this.#outgoing.clear();
    return clicks;
  }
}
