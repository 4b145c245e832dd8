import { type JsonLdOptions, jsonLd, linkResolver, microdata, type Source } from "@crawl/html";
import { type Dom, domOf } from "@crawl/html/dom";
import type { Text } from "domhandler";
import { type Box, closest, Layout } from "./layout.ts";
import { firstOf, plainLine } from "./text.ts";
import { type Thing, Things } from "./things.ts";

/** What to do about damage. */
export interface ExtractOptions {
  /** Hears of each part of the page that cannot be read, such as broken JSON-LD. Default: `process.emitWarning`. */
  onWarning?: JsonLdOptions["onWarning"];
}

/** The text in an element that the layout leaves unread, such as a script. */
export const contentOf = (box: Box | undefined): string => (box?.element.firstChild as Text | null)?.data ?? "";

function headerOf({ headers }: Source, name: string): string | undefined {
  if (typeof headers?.get === "function") return (headers as Headers).get(name) ?? undefined;
  return Object.entries(headers ?? {})
    .find(([key]) => key.toLowerCase() === name)?.[1]
    ?.toString();
}

/** A language as BCP 47 spells it: "en_us" gives "en-US". */
function languageTag(written: string | undefined): string | undefined {
  const tag = /^\s*([a-z]{2,3}(?:[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|\d{3}))?)(?![a-z])/i.exec(written ?? "")?.[1];
  return tag && tag !== "und" ? Intl.getCanonicalLocales(tag.replaceAll("_", "-"))[0] : undefined;
}

/** Microdata past its limits costs only itself. */
function itemsOf(source: Source, onWarning: NonNullable<ExtractOptions["onWarning"]>): Thing[] {
  try {
    return microdata(source);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    onWarning({ url: source.url, message: error.message });
    return [];
  }
}

/** What products and articles both read from a page. */
export class Page {
  readonly layout: Layout;
  readonly things: Things;
  readonly dom: Dom;
  readonly url: URL | undefined;
  readonly canonical: URL | undefined;
  readonly title: string | undefined;
  readonly language: string | undefined;
  /** Reports a problem, given as what follows the page's address in a sentence. */
  readonly warn: (problem: string) => void;
  readonly resolve: (address: string) => URL | undefined;
  readonly #meta = new Map<string, string[]>();

  constructor(
    readonly source: Source,
    { onWarning = ({ message }) => process.emitWarning(message) }: ExtractOptions,
  ) {
    this.warn = (problem) => onWarning({ url: source.url, message: `${source.url ?? "The page"} ${problem}` });
    this.dom = domOf(source);
    this.layout = new Layout(this.dom.root);
    const items = this.layout.hasItems ? itemsOf(source, onWarning) : [];
    this.things = new Things([...jsonLd(source, { onWarning }), ...items]);
    for (const { element } of this.layout.all("meta")) this.#addMeta(element.attribs);
    this.resolve = linkResolver(source);
    this.url = source.url && URL.canParse(source.url) ? new URL(source.url) : undefined;
    const canonical = this.layout.all("link").find(({ element }) => element.attribs.rel === "canonical");
    this.canonical = firstOf([canonical?.element.attribs.href, this.meta("og:url")], (href) =>
      href ? this.resolve(href) : undefined,
    );
    this.title = plainLine(contentOf(this.layout.all("title")[0]).slice(0, 1000));
    const { lang, "xml:lang": xmlLang } = this.layout.all("html")[0]?.element.attribs ?? {};
    const declared = ["content-language", "og:locale", "dc.language", "language"].map((name) => this.meta(name));
    this.language = firstOf([lang, xmlLang, ...declared, headerOf(source, "content-language")], languageTag);
  }

  #addMeta({ name, property, itemprop, "http-equiv": header, content }: Record<string, string>): void {
    if (!content?.trim()) return;
    for (const key of new Set(
      [name, property, header, itemprop && `itemprop:${itemprop}`].map((key) => key?.trim().toLowerCase()),
    )) {
      if (key && !this.#meta.get(key)?.push(content)) this.#meta.set(key, [content]);
    }
  }

  /** The content of each `<meta>` with this name or property, or `itemprop:NAME`, in lower case. */
  metas(name: string): string[] {
    return this.#meta.get(name) ?? [];
  }

  /** The first of these `<meta>` that has a value, as plain text. */
  meta(...names: string[]): string | undefined {
    return firstOf(names, (name) => plainLine(this.metas(name)[0]));
  }

  /** Whether an element is a link to another page than this one. */
  leadsAway({ tag, element }: Box): boolean {
    const { href } = element.attribs;
    if (tag !== "a" || !href || /^\s*(?:#|javascript:|mailto:|tel:)|\.(?:jpe?g|png|webp|gif)(?:$|\?)/i.test(href))
      return false;
    const url = this.resolve(href);
    const pathOf = ({ pathname }: URL) => unescape(pathname).replace(/\/$/, "");
    const isHere = (own: URL | undefined) =>
      own && url && pathOf(own) === pathOf(url) && (own.search === url.search || (!url.search && url.pathname !== "/"));
    return !isHere(this.url) && !isHere(this.canonical);
  }

  /** The link that an element is in, or that holds most of its text. */
  linkOf(box: Box): Box | undefined {
    const inside = this.layout.boxes.slice(box.index + 1, Math.min(box.last, box.index + 6) + 1);
    const isMost = ({ tag, start, end }: Box) => tag === "a" && end - start > (box.end - box.start) * 0.6;
    return closest(box, ({ tag }) => tag === "a") ?? inside.find(isMost);
  }
}

/** A copy whose strings share no memory with the page: a slice of its text would keep all of it alive. */
export const detached = <T>(value: T): T => JSON.parse(JSON.stringify(value));
