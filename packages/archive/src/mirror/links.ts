import { linkResolver, type Source } from "@crawl/html";
import { type Rewrite, rewriteCss, rewriteHtml } from "@crawl/html/references";
import { stylesheet } from "../assets.ts";
import type { Manifest, Saved } from "./manifest.ts";

const MAX_HOPS = 30;
const REMEMBERED_URLS = 50_000;

/** A path from one file of the copy to another, as a relative URL. */
export function relativeUrl(from: string, to: string): string {
  const [here, there] = [from.split("/").slice(0, -1), to.split("/")];
  let shared = 0;
  while (shared < here.length && here[shared] === there[shared]) shared++;
  return "../".repeat(here.length - shared) + encodeURI(there.slice(shared).join("/"));
}

/** Points references at the copy's files, or else at the site. */
export class Links {
  /** All that a reference has led to so far. */
  readonly used = new Set<Saved>();
  readonly #manifest: Manifest;
  readonly #keyOf: (url: string) => string;
  readonly #found = new Map<string, [Saved, fragment: string] | null>();

  constructor(manifest: Manifest, keyOf: (url: string) => string) {
    this.#manifest = manifest;
    this.#keyOf = keyOf;
  }

  /** What a URL leads to, through any redirects, with the fragment that they add. */
  find(url: string): [Saved, fragment: string] | null {
    let [at, fragment]: [string | undefined, string] = [url, ""];
    for (let hops = 0; at !== undefined && hops < MAX_HOPS; hops++) {
      const key = this.#keyOf(at);
      const saved = this.#manifest.saved.get(key);
      if (saved) return [saved, fragment];
      at = this.#manifest.moves.get(key)?.to;
      fragment = (at && URL.parse(at)?.hash) || fragment;
    }
    return null;
  }

  rewritten({ url, type, syntax, file = "" }: Saved, body: Uint8Array): Buffer {
    const source: Source =
      syntax === "css" ? stylesheet(url, body, type) : { url, body, headers: { "content-type": type } };
    const resolve = linkResolver(syntax === "css" ? { url, body: "" } : source);
    const hasBase = resolve("")?.href !== url;
    const rewrite: Rewrite = (value, kind) => {
      if (kind === "base") return relativeUrl(file, file);
      if (!hasBase && /^\s*(?:#|$)/.test(value)) return undefined;
      const target = resolve(value);
      if (!target || !/^https?:$/.test(target.protocol)) return undefined;
      const { href } = target;
      const mark = href.indexOf("#");
      const [saved, added] = (kind !== "other" && this.#lookUp(mark < 0 ? href : href.slice(0, mark))) || [];
      if (!saved?.file) return /^\s*https?:\/\//i.test(value) ? undefined : href;
      this.used.add(saved);
      return relativeUrl(file, saved.file) + (added || (mark < 0 ? "" : href.slice(mark)));
    };
    return (syntax === "css" ? rewriteCss : rewriteHtml)(source, rewrite);
  }

  #lookUp(url: string): ReturnType<Links["find"]> {
    if (this.#found.size >= REMEMBERED_URLS) this.#found.clear();
    if (!this.#found.has(url)) this.#found.set(url, this.find(url));
    return this.#found.get(url) ?? null;
  }
}
