import { createHash } from "node:crypto";
import type { Page, Storage } from "@crawl/core";
import type { Sample, Selectors } from "@crawl/extract";
import { isHtml, type Source } from "@crawl/html";

type Item = Record<string, unknown>;

/** What a page gave in the last good run. */
interface Stored {
  version: number;
  /** A digest of the job's selectors as they are written. Other selectors' values are no evidence. */
  job: string;
  url: string;
  items: Item[];
}

const VERSION = 1;
/** A page's URL picks its slot, so the sample stays this small on any site, and new pages replace those that are gone. */
const SLOTS = 512;
const CHARACTERS_A_PAGE = 32_000;
/** Pages that still give their values are kept too, since a new selector must not break them. */
const MAX_PAGES = { broken: 40, sound: 10 };
const MAX_BYTES = 32 * 2 ** 20;

const digestOf = (text: string): Buffer => createHash("sha256").update(text).digest();
const countFilled = (items: Item[], name: string): number =>
  items.filter((item) => [item[name]].flat().some((value) => value != null && value !== "")).length;

/** Remembers the items of some of a site's pages, and pairs them with the same pages in the next run. */
export class Sampler {
  /** This run's pages, each with the items that it gave before. */
  readonly samples: Sample[] = [];
  readonly #job: string;
  readonly #names: string[];
  readonly #visited = new Set<number>();
  readonly #room = { ...MAX_PAGES, bytes: MAX_BYTES };

  constructor(
    readonly lasting: Storage,
    selectors: Selectors,
  ) {
    this.#job = digestOf(JSON.stringify(selectors)).toString("base64url", 0, 12);
    this.#names = Object.keys(selectors.fields).map((key) => key.replace(/\[\]$/, ""));
  }

  async note(page: Page, given: Item[]): Promise<void> {
    if (this.#visited.size === SLOTS) return;
    const slot = digestOf(page.url).readUInt16BE() % SLOTS;
    if (this.#visited.has(slot) || !isHtml(page)) return;
    const key = `sample ${slot}`;
    const items = this.#firstOf(given);
    const stored = await this.lasting.get<Stored>(key);
    const before =
      stored?.version === VERSION && stored.job === this.#job && stored.url === page.url ? stored.items : [];
    const hasValues = this.#names.some((name) => countFilled(items, name) > 0);
    if (this.#visited.has(slot) || (before.length === 0 && !hasValues)) return;
    this.#visited.add(slot);
    if (before.length > 0) this.#keep(page, before, given);
    if (!hasValues) this.lasting.delete(key, page.request);
    else if (JSON.stringify(items) !== JSON.stringify(before))
      this.lasting.set(key, { version: VERSION, job: this.#job, url: page.url, items } satisfies Stored, page.request);
  }

  #firstOf(items: Item[]): Item[] {
    const kept: Item[] = [];
    let size = 0;
    for (const item of items) {
      const json = JSON.stringify(Object.fromEntries(this.#names.map((name) => [name, item[name]])));
      // It is a copy, since later plugins may change the item.
      kept.push(JSON.parse(json));
      size += json.length;
      if (size > CHARACTERS_A_PAGE) break;
    }
    return kept;
  }

  #keep(page: Source, before: Item[], now: Item[]): void {
    const isBroken = this.#names.some((name) => countFilled(now, name) < countFilled(before, name) / 2);
    const kind = isBroken ? "broken" : "sound";
    // Sound pages must leave most of the room to the others.
    if (this.#room[kind] === 0 || this.#room.bytes <= (isBroken ? 0 : MAX_BYTES * 0.75)) return;
    this.#room[kind]--;
    this.#room.bytes -= page.body.length;
    // The page itself would keep its parsed tree in memory.
    const { url, body, headers, charset, parser } = page;
    this.samples.push({ source: { url, body, headers, charset, parser }, items: before });
  }
}
