import { readFileSync, statSync } from "node:fs";
import { unescape as percentDecode } from "node:querystring";
import type { Request, Response } from "@crawl/core";
import mime from "mime/lite";
import { permanentError } from "../errors.ts";
import type { Entry } from "./files.ts";

const EMPTY = new Uint8Array();

/** Answers for a folder as static hosts do: `/a/` is `a/index.html`, and `/a` is `a.html` or a redirect to `/a/`. */
export class StaticHost {
  readonly #entries: Map<string, Entry>;
  readonly #base: URL;

  constructor(entries: Map<string, Entry>, base: URL) {
    this.#entries = entries;
    this.#base = base;
  }

  urlOf(name: string): string {
    const path = name.replace(/[%#?\\\t\n\r]/g, encodeURIComponent);
    return new URL(`./${path}`, this.#base).href;
  }

  /** With the name of the file that answered, if one did; `undefined` if the URL is not the folder's. */
  answer(request: Request): [response: Response, name?: string] | undefined {
    const { url } = request;
    const { origin, pathname, search } = new URL(url);
    const reply = (status: number, headers = {}, body: Uint8Array = EMPTY): Response => ({
      url,
      status,
      headers,
      body,
    });
    if (origin !== this.#base.origin) return undefined;
    if (pathname === "/robots.txt" && !request.resource)
      return [reply(200, { "content-type": "text/plain" }, this.#robots())];
    const toFolder: [Response] = [reply(301, { location: `${origin}${pathname}/${search}` })];
    if (`${pathname}/` === this.#base.pathname) return toFolder;
    // A guess at a sitemap beside the folder is not worth a request to the real host.
    if (!pathname.startsWith(this.#base.pathname)) return request.resource ? undefined : [reply(404)];

    const { path, names, name } = this.#find(pathname);
    if (name === undefined) {
      if (names.some((candidate) => this.#leadsOutside(candidate)))
        throw permanentError("CRAWL_OUTSIDE_FOLDER", "It is a symbolic link out of the folder, which is not followed");
      return this.#entries.get(path) === "folder" && this.#entries.has(`${path}/index.html`) ? toFolder : [reply(404)];
    }
    const type = mime.getType(name) ?? "application/octet-stream";
    const headers = {
      "content-type": type,
      "content-location": this.urlOf(name),
      ...(request.resource && { "content-length": String(statSync(this.#pathOf(name)).size) }),
      ...(/(?:^|\/)404\.html$/.test(name) && { "x-robots-tag": "noindex" }),
    };
    const isRead = /html|xml/.test(type) || request.wantsBody?.(headers);
    const isUnwanted = request.method === "HEAD" || ((request.markupOnly ?? request.handler === null) && !isRead);
    return [reply(200, headers, isUnwanted ? EMPTY : this.#read(name)), name];
  }

  /** The path on disk of the file that answers for a URL, if one does. */
  fileAt(url: string): string | undefined {
    const { name } = url.startsWith(this.#base.href) ? this.#find(new URL(url).pathname) : {};
    return name && this.#pathOf(name);
  }

  /** The path inside the folder, the names of the files that could answer for it, and the first that exists. */
  #find(pathname: string): { path: string; names: string[]; name?: string } {
    const path = percentDecode(pathname.slice(this.#base.pathname.length)).replace(/\/{2,}/g, "/");
    const names =
      path === "" || path.endsWith("/") ? [`${path}index.html`, `${path}index.htm`] : [path, `${path}.html`];
    return { path, names, name: names.find((candidate) => typeof this.#entries.get(candidate) === "object") };
  }

  #pathOf(name: string): string {
    return (this.#entries.get(name) as { path: string }).path;
  }

  #leadsOutside(name: string): boolean {
    const parts = name.split("/");
    return parts.some((_, index) => this.#entries.get(parts.slice(0, index + 1).join("/")) === "outside");
  }

  /** Synchronous, since a trip through the thread pool costs more than reading a page from disk. */
  #read(name: string): Uint8Array {
    const entry = this.#entries.get(name);
    return typeof entry === "object" ? readFileSync(entry.path) : EMPTY;
  }

  /** It only names the folder's sitemaps. Rules and delays protect a server, and here there is none. */
  #robots(): Uint8Array {
    const lines = Buffer.from(this.#read("robots.txt"))
      .toString()
      .matchAll(/^\s*sitemap\s*:[ \t]*(\S+)/gim);
    const named = Array.from(lines, ([, url = ""]) => URL.parse(url, this.#base.href)?.href ?? "");
    const own = named.filter((url) => url.startsWith(this.#base.href));
    if (own.length === 0 && this.#entries.has("sitemap.xml")) own.push(this.urlOf("sitemap.xml"));
    return Buffer.from(own.map((url) => `Sitemap: ${url}\n`).join(""));
  }
}
