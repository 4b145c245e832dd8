import type { Collected } from "../collect/collector.ts";
import type { PageRecord, Records, Reference, Visit } from "../collect/records.ts";

const TABLES = [
  "same",
  "start",
  "logout",
  "listed",
  "translations",
  "redirect",
  "visit",
  "check",
  "page",
  "stylesheet",
  "violations",
  "missing",
] as const;

/** When this many hosts are not found and none answers, the fault is more likely ours than theirs. */
const OFFLINE_HOSTS = 3;

type Tables = { [Name in (typeof TABLES)[number]]: Map<number, Records[Name]> };

/** All that was collected but the references, which stay in storage and are read a page at a time. */
export class Graph {
  readonly urls: Collected["urls"];
  readonly tables: Tables;
  /** The pages, each file of a folder under only one of its addresses, in alphabetical order. */
  readonly pages = new Map<number, PageRecord>();
  readonly seemsOffline: boolean;
  readonly #collected: Collected;
  /** For the URL that some request was answered at, that answer. */
  readonly #answers = new Map<number, Visit>();
  readonly #aliases = new Map<number, number>();
  readonly #translations = new Map<number, number[]>();

  private constructor(collected: Collected, tables: Tables) {
    this.#collected = collected;
    this.urls = collected.urls;
    this.tables = tables;
    for (const visit of tables.visit.values()) if (visit.status && !visit.failure) this.#answers.set(visit.end, visit);
    this.#mergeAliases();
    for (const [id, translations] of tables.translations) this.#translations.set(this.landingOf(id), translations);
    const abroad = [...tables.check.values()].filter(({ end }) => !this.isOwn(end));
    const unknown = abroad.filter(({ failure }) => failure?.code === "ENOTFOUND");
    const hosts = new Set(unknown.map(({ end }) => new URL(this.urls.at(end)).hostname));
    this.seemsOffline = hosts.size >= OFFLINE_HOSTS && !abroad.some(({ status }) => status);
    for (const id of this.sorted(tables.page.keys()))
      if (!this.#aliases.has(id)) this.pages.set(id, tables.page.get(id) as PageRecord);
  }

  static async load(collected: Collected): Promise<Graph> {
    const tables: Record<string, unknown> = {};
    for (const name of TABLES) tables[name] = await collected.records.all(name);
    return new Graph(collected, tables as Tables);
  }

  /** In the order of their URLs, so that no result depends on which answer came first. */
  sorted(ids: Iterable<number>): number[] {
    return [...new Set(ids)].sort((a, b) => (this.urls.at(a) < this.urls.at(b) ? -1 : 1));
  }

  isOwn(id: number): boolean {
    return this.#collected.site.owns(this.urls.at(id));
  }

  isAlias(id: number): boolean {
    return this.#aliases.has(id);
  }

  /** What became of a URL, through all its redirects; `undefined` if it was never asked for. */
  outcomeOf(id: number): Visit | undefined {
    const { visit: visits, check: checks, same } = this.tables;
    const visit = visits.get(id) ?? visits.get(same.get(id) ?? id);
    if (visit && !visit.skipped) return visit;
    const end = visit?.end ?? same.get(id) ?? id;
    const answer = this.#answers.get(end);
    if (answer) return { ...answer, hops: visit?.hops, dropsFragment: visit?.dropsFragment };
    const check = checks.get(end);
    return check && visit?.hops ? { ...check, hops: [...visit.hops, ...(check.hops ?? [])] } : (check ?? visit);
  }

  /** Where a visitor to a URL ends up. */
  landingOf(id: number): number {
    const end = this.outcomeOf(id)?.end ?? id;
    return this.#aliases.get(end) ?? end;
  }

  /** The translations that a sitemap names for a page. */
  translationsOf(page: number): number[] | undefined {
    return this.#translations.get(page);
  }

  /** Each page and stylesheet with its references, in alphabetical order. */
  async *sources(): AsyncGenerator<[source: number, references: Reference[]]> {
    for (const id of this.sorted([...this.pages.keys(), ...this.tables.stylesheet.keys()]))
      yield [id, (await this.#collected.records.get("references", id)) ?? []];
  }

  /** `/guide/` and `/guide/index.html` are one page if one file answers for both. The shorter address stands for it. */
  #mergeAliases(): void {
    const { page: pages } = this.tables;
    const length = (id: number): number => (pages.get(id)?.canonical === id ? 0 : this.urls.at(id).length);
    const filed = [...pages.keys()].filter((id) => pages.get(id)?.file);
    const firsts = new Map<string, number>();
    for (const id of this.sorted(filed).sort((a, b) => length(a) - length(b))) {
      const { file, content } = pages.get(id) as PageRecord;
      const key = `${file} ${content} ${this.urls.at(id).replace(/[^/?]*(?:\?.*)?$/, "")}`;
      const first = firsts.get(key);
      if (first === undefined) firsts.set(key, id);
      else this.#aliases.set(id, first);
    }
  }
}
