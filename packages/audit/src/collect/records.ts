// What an audit keeps in the crawl's storage, under the keys "NAME ID". A URL is stored as its id.
import type { Context, Request } from "@crawl/core";
import { auditError } from "../errors.ts";
import type { Markup } from "../read/page.ts";

const FORMAT = 1;

/** `kind` is a place in `KINDS`. */
export type Reference = [target: number, kind: number, text: string, fragment?: string];

/** How a request ended: with a `status`, a `failure`, both, or `skipped`. */
export interface Visit {
  /** The URLs that redirected, in order. */
  hops?: number[];
  /** A redirect keeps a link's fragment unless it names its own. A meta refresh never does. */
  dropsFragment?: boolean;
  /** The URL that it ended on. */
  end: number;
  status?: number;
  type?: string;
  noindex?: boolean;
  /** It is a file of no bytes. */
  empty?: boolean;
  failure?: { reason: string; code: string };
  skipped?: string;
}

export interface PageRecord extends Markup {
  canonical?: number;
  hreflang?: number[];
  /** From Content-Location: the file that answered, which may have several addresses. */
  file?: string;
  /** What `checkPage` functions found, by rule. */
  problems?: Record<string, string>;
}

/** Visits and page contents are committed with their requests. The other records stay true if a request is repeated. */
export interface Records {
  /** For a value that is no URL, its text. */
  url: string;
  /** The URL under which another plugin had this one de-duplicated. */
  same: number;
  start: true;
  /** A link that was not followed, as it would end the session. */
  logout: true;
  /** The sitemap that lists it. */
  listed: number;
  /** The translations that a sitemap names for it. */
  translations: number[];
  /** The status that it redirects with; 200 for a meta refresh. */
  redirect: number;
  /** Of a request for a page. */
  visit: Visit;
  /** Of a request for a resource. */
  check: Visit;
  page: PageRecord;
  references: Reference[];
  stylesheet: true;
  /** What is wrong with a sitemap. */
  violations: string[];
  /** The `content` of the page that the server gives for an address that does not exist. */
  missing: string;
}

/** The crawl's storage, with types. */
export class RecordStore {
  readonly #storage: Context["storage"];

  private constructor(storage: Context["storage"]) {
    this.#storage = storage;
  }

  static async open({ storage, resumed }: Context): Promise<RecordStore> {
    if (resumed && (await storage.get("format")) !== FORMAT) {
      const advice = "Finish it as it was begun, or keep this audit's state in another folder.";
      throw auditError("CRAWL_STATE_MISMATCH", `The stored crawl is not an audit of this version. ${advice}`);
    }
    storage.set("format", FORMAT);
    return new RecordStore(storage);
  }

  set<Name extends keyof Records>(name: Name, id: number, record: Records[Name], during?: Request): void {
    this.#storage.set(`${name} ${id}`, record, during);
  }

  get<Name extends keyof Records>(name: Name, id: number): Promise<Records[Name] | undefined> {
    return this.#storage.get(`${name} ${id}`);
  }

  async all<Name extends keyof Records>(name: Name): Promise<Map<number, Records[Name]>> {
    const records = new Map<number, Records[Name]>();
    for await (const [key, record] of this.#storage.entries<Records[Name]>(`${name} `))
      records.set(Number(key.slice(name.length + 1)), record);
    return records;
  }
}
