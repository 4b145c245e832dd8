import type { Context, Harvest, Hooks, Page, Request, Result } from "@crawl/core";
import { fileOf, type Paths, promised } from "./download.ts";
import type { Folder } from "./folder/folder.ts";
import { idIn } from "./names.ts";

// In the lasting storage, before a page's key.
const PAGE = "page ";
/** The `Paths` that the page's items had when they were last given. */
const GIVEN = "given ";
// In the lasting storage, before a file's id.
/** The digest of the start URLs of the crawl that has the file. Other crawls leave it in the manifest. */
const OWNER = "owner ";
/** The provisional path that items have for the file. */
const PROMISE = "promise ";
// In the crawl's storage.
const STATUS = "status ";
const WANTED = "wanted ";
const HAD_FAILURE = "had failure";

/** A page that refers to files. */
interface PageRecord {
  request: Request;
  seeds: string;
  ids: string[];
  /** The provisional paths in its items. */
  names: string[];
}

/** What this crawl has learnt of a page. `missed` is linked or listed, but could not be read. */
type PageStatus = "seen" | "missed" | "gone";

/**
 * Remembers which pages refer to which files, from one incremental crawl to the next. With that it has a page's items
 * given again when one of its files arrives or goes, and takes out of the manifest the files that no page has any more.
 */
export class Tracker {
  readonly #context: Context;
  readonly #folder: Folder;
  #seeds = "";
  /** Whether a file may have arrived or gone since the items were last checked. */
  #needsCheck = true;

  constructor(context: Context, folder: Folder) {
    this.#context = context;
    this.#folder = folder;
  }

  readonly on: Hooks["on"] = {
    start: ({ seeds }) => {
      this.#seeds = seeds;
    },
    page: ({ page }) => this.#noteStatus(page.request, "seen"),
    skip: ({ request, satisfied, reason }) =>
      request && reason !== "duplicate" && this.#noteStatus(request, satisfied ? "seen" : "missed"),
    fail: ({ request, response, permanent }) => {
      this.#noteStatus(request, isRemoved(response?.status) ? "gone" : "missed");
      if (!permanent && !request.resource) this.#context.storage.set(HAD_FAILURE, true);
    },
  };

  async notePage(page: Page, { links, failed }: Harvest<unknown>): Promise<void> {
    if (failed) return;
    const { lasting, keyOf } = this.#context;
    const { request } = page;
    const key = keyOf(request);
    const ids = [...new Set(links.flatMap((link) => (link.download && fileOf(link)?.id) || []))];
    const names = [...(promised.get(page) ?? [])];
    if (request.outdated) lasting.delete(GIVEN + key, request);
    for (const name of names) lasting.set(PROMISE + idIn(name), name, request);
    const record: PageRecord = { request, seeds: this.#seeds, ids, names };
    if (ids.length > 0) lasting.set(PAGE + key, record, request);
    else if (await lasting.get(PAGE + key)) this.#forgetPage(key, request);
  }

  async noteFile(id: string): Promise<void> {
    const { lasting, storage } = this.#context;
    this.#needsCheck = true;
    storage.set(WANTED + id, true);
    if ((await lasting.get(OWNER + id)) !== this.#seeds) lasting.set(OWNER + id, this.#seeds);
  }

  noteGiven(pageKey: string, paths: Paths, during?: Request): void {
    this.#context.lasting.set(GIVEN + pageKey, paths, during);
  }

  /** Once all files are finished, queues again the pages whose items were given with other paths than they have now. */
  async correctItems(): Promise<undefined> {
    const { add, stats, storage } = this.#context;
    if (!this.#needsCheck || stats.queued > 0) return;
    this.#needsCheck = false;
    for await (const [key, { request }] of this.#outdatedPages()) {
      if ((await storage.get<PageStatus>(STATUS + key)) !== "seen") continue;
      const anew = { retried: undefined, redirects: undefined, precedes: undefined, after: undefined };
      // With the earlier request as its parent it has the same id after a kill, and so is queued once.
      await add([{ ...request, ...anew, dedupe: false, outdated: true }], request);
    }
  }

  /** Gives a copy of `value` in which each provisional path is the file's real one, or `null`. */
  async resolve(value: unknown): Promise<unknown> {
    if (typeof value === "string") {
      const id = idIn(value);
      const isProvisional = id !== undefined && (await this.#context.lasting.get(PROMISE + id)) === value;
      return isProvisional ? (this.#folder.pathOf(id) ?? null) : value;
    }
    if (Array.isArray(value)) return Promise.all(value.map((each) => this.resolve(each)));
    if (typeof value !== "object" || value === null || "toJSON" in value) return value;
    const entries = Object.entries(value).map(async ([name, each]) => [name, await this.resolve(each)]);
    return Object.fromEntries(await Promise.all(entries));
  }

  async publish(result: Result): Promise<void> {
    if (result.completed && result.stats.gaps === 0) await this.#unlistUnused(result);
    // A run that met a limit was never idle, so the paths that it gave are still to be noted.
    if (this.#needsCheck) for await (const _ of this.#outdatedPages());
  }

  /** Also notes the present paths of the files for which none was noted yet. */
  async *#outdatedPages(): AsyncGenerator<[key: string, record: PageRecord]> {
    const { lasting } = this.#context;
    for await (const [name, record] of lasting.entries<PageRecord>(PAGE)) {
      if (record.names.length === 0) continue;
      const key = name.slice(PAGE.length);
      const given = (await lasting.get<Paths>(GIVEN + key)) ?? {};
      const now = record.names.map((name) => [name, this.#folder.pathOf(idIn(name) ?? "") ?? null] as const);
      if (now.some(([name, path]) => name in given && given[name] !== path)) yield [key, record];
      else if (now.some(([name]) => !(name in given))) this.noteGiven(key, Object.fromEntries(now));
    }
  }

  async #unlistUnused({ reason }: Result): Promise<void> {
    const { lasting, storage } = this.#context;
    // Otherwise a page that was not met may lie behind one that failed, or beyond the depth limit.
    const sawAll = reason === "completed" && !(await storage.get(HAD_FAILURE));
    const used = new Set<string>();
    for await (const [name, record] of lasting.entries<PageRecord>(PAGE)) {
      const key = name.slice(PAGE.length);
      const status = await storage.get<PageStatus>(STATUS + key);
      if (status === "gone" || (!status && sawAll && record.seeds === this.#seeds)) this.#forgetPage(key);
      else for (const id of record.ids) used.add(id);
      if (status === "seen" && record.seeds !== this.#seeds) lasting.set(name, { ...record, seeds: this.#seeds });
    }
    for await (const [name, owner] of lasting.entries<string>(OWNER)) {
      const id = name.slice(OWNER.length);
      if (owner !== this.#seeds || used.has(id) || (await storage.get(WANTED + id))) continue;
      // It is forgotten only in the next crawl, since a kill may come before the manifest is rewritten.
      if (this.#folder.pathOf(id) !== undefined) this.#folder.unlist(id);
      else for (const prefix of [OWNER, PROMISE]) lasting.delete(prefix + id);
    }
  }

  #noteStatus(request: Request, status: PageStatus): void {
    const { storage, keyOf } = this.#context;
    if (!request.auxiliary) storage.set(STATUS + keyOf(request), status, request);
  }

  #forgetPage(key: string, during?: Request): void {
    for (const prefix of [PAGE, GIVEN]) this.#context.lasting.delete(prefix + key, during);
  }
}

export const isRemoved = (status: number | undefined): boolean => status === 404 || status === 410;
