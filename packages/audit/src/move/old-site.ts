import type { RequestInit } from "@crawl/core";
import { checkRequest } from "../collect/checks.ts";
import { pageRequest } from "../collect/follower.ts";
import type { RecordStore } from "../collect/records.ts";
import { hostOf, looksLikeFile, type Site } from "../collect/site.ts";
import type { Urls } from "../collect/urls.ts";
import { optionError } from "../errors.ts";
import type { EarlierPage } from "../options.ts";

/** A host with this share of the addresses is taken to be the old site's, and not a stray link's. */
const SITE_SHARE = 0.2;
/** Parts of pages, whose names change with every build. Documents such as PDFs are addresses that people keep. */
const ASSET = /^(?:image|font|audio|video)\/|css|script|font|wasm|manifest/;

/** An address that answered on the old site. */
export interface OldPage {
  url: string;
  title: string;
  indexable: boolean;
  wasRedirect: boolean;
}

interface Here {
  records: RecordStore;
  urls: Urls;
  site: Site;
}

const answered = ({ status = 200 }: EarlierPage): boolean => status !== null && status < 400;

function oldPagesOf(before: Iterable<string | EarlierPage>): OldPage[] {
  const rows = new Map<string, EarlierPage>();
  for (const given of before) {
    const row = typeof given === "string" ? { url: given } : given;
    const url = URL.parse(row.url);
    if (!url || !/^https?:$/.test(url.protocol)) throw optionError(`before has "${row.url}", which is no web address.`);
    rows.set(url.origin + url.pathname + url.search, row);
  }
  return [...rows].flatMap(([url, row]) => {
    const wasRedirect = Boolean(row.redirect) || (row.status ?? 200) >= 300;
    let end = row;
    for (let hop = 0; hop < 20 && rows.has(end.redirect ?? ""); hop++)
      end = rows.get(end.redirect ?? "") as EarlierPage;
    const isLoop = rows.has(end.redirect ?? "");
    if (!answered(row) || !answered(end) || isLoop || ASSET.test(end.type ?? "")) return [];
    return { url, title: end.title ?? "", indexable: !wasRedirect && (row.indexable ?? true), wasRedirect };
  });
}

/** The site as it was before a move or a redesign. */
export class OldSite {
  readonly #pages: OldPage[];
  readonly #hosts: Set<string>;

  constructor(before: Iterable<string | EarlierPage>) {
    this.#pages = oldPagesOf(before);
    if (this.#pages.length === 0)
      throw optionError("--before has no page that answered, so there is nothing to compare.");
    const counts = new Map<string, number>();
    for (const { url } of this.#pages) counts.set(hostOf(url), (counts.get(hostOf(url)) ?? 0) + 1);
    const commonest = [...counts].sort(([, a], [, b]) => b - a);
    const own = commonest.filter(([, count], place) => place === 0 || count >= SITE_SHARE * this.#pages.length);
    this.#hosts = new Set(own.map(([host]) => host));
  }

  has(url: string): boolean {
    return this.#hosts.has(hostOf(url));
  }

  /** The old pages by the id of their address on the audited site, and those that have no place on it. */
  async placed({
    records,
    urls,
    site,
  }: Here): Promise<{ home?: number; pages: Map<number, OldPage>; others: OldPage[] }> {
    const [start] = [...(await records.all("start")).keys()].sort((a, b) => a - b);
    const end = start === undefined ? undefined : ((await records.get("visit", start))?.end ?? start);
    const home = end === undefined || site.owns(urls.at(end)) ? end : start;
    const [pages, others] = [new Map<number, OldPage>(), [] as OldPage[]];
    for (const page of this.#pages) {
      const origin = home === undefined ? "" : (/^\w+:\/\/[^/]*/.exec(urls.at(home)) as string[])[0];
      // Another of the site's own hosts, such as a subdomain, is still where it was.
      const hasMoved = hostOf(page.url) === hostOf(urls.at(home ?? 0)) || (this.has(page.url) && !site.owns(page.url));
      const url = hasMoved && origin ? origin + page.url.replace(/^\w+:\/\/[^/]*/, "") : page.url;
      if (!site.owns(url)) others.push(page);
      // Of http://example.com/a, which redirected, and https://example.com/a, the page itself counts.
      else if (pages.get(urls.idOf(url))?.wasRedirect !== false) pages.set(urls.idOf(url), page);
    }
    return { home, pages, others };
  }

  /** Requests for the old addresses that the crawl has not met. */
  async requests(here: Here): Promise<RequestInit[]> {
    const { records, urls } = here;
    const { home, pages } = await this.placed(here);
    const requests: RequestInit[] = [];
    for (const id of pages.keys()) {
      if ((await records.get("visit", id)) || (await records.get("check", id))) continue;
      const url = urls.at(id);
      // As a link, it meets the guards against traps and signing out.
      const meta = { link: { text: "", nofollow: false }, auditOf: "before" as const };
      const request = looksLikeFile(url) ? checkRequest(url, "file") : { ...pageRequest(url), meta };
      requests.push({ ...request, depth: 1, from: urls.at(home ?? id) });
    }
    return requests;
  }
}
