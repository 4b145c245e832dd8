import { isObject, type JsonLdOptions, jsonLd, ofType, thingsIn } from "../extract/json-ld.ts";
import type { Resolve } from "../extract/resolve.ts";
import { linkResolver } from "../links.ts";
import type { Slot } from "../parse/outline.ts";
import { headerOf, type Source } from "../parse/source.ts";
import { isNode, type Match, type Tree } from "../parse/tree.ts";
import { select } from "../select/select.ts";
import { follow } from "../values/json.ts";

/** A value on its way through a field: a match in a tree, or else JSON, which includes text and numbers. */
export type Value = { tree: Tree; match: Match } | { data: unknown };

/** What a page's fields share. Each part is worked out when a field first needs it. */
export class Page {
  #resolve: Resolve | undefined;
  #language: string | undefined;
  #blocks: Record<string, unknown>[] | undefined;
  #byId: Map<unknown, unknown> | undefined;

  constructor(
    readonly source: Source,
    readonly onDamage: JsonLdOptions["onWarning"],
  ) {}

  resolve(address: string): URL | undefined {
    this.#resolve ??= linkResolver(this.source);
    return this.#resolve(address);
  }

  /** The nearest `lang` around a value, or else the page's own. */
  languageOf(value: Value): string | undefined {
    if ("tree" in value && typeof value.match !== "string") {
      const { tree, match } = value;
      let slot: Slot | undefined = tree.slotOf(isNode(match) ? match : match.owner);
      // The bound keeps deep pages linear.
      for (let steps = 0; slot && steps < 100; steps++, slot = slot.parent) {
        const attributes = slot.tag && slot.end - slot.start > 8 ? tree.element(slot).attribs : {};
        const language = attributes.lang || attributes["xml:lang"];
        if (language) return language;
      }
    }
    const declared = (selector: string) => select(this.source, { parser: "source" }).css(selector).get();
    this.#language ??=
      declared("html::attr(lang)") ||
      declared('meta[http-equiv="content-language" i]::attr(content)') ||
      headerOf(this.source, "content-language") ||
      declared('meta[property="og:locale"]::attr(content), channel > language::text') ||
      "";
    return this.#language;
  }

  /** What a path leads to from each JSON-LD object of a type. A bare `{ "@id": … }` stands for the object of that id. */
  structured(type: string, path: string[]): unknown[] {
    this.#blocks ??= jsonLd(this.source, { onWarning: this.onDamage });
    const blocks = this.#blocks;
    const expand = (value: unknown): unknown => {
      if (!isObject(value)) return value;
      if ("@value" in value) return value["@value"];
      if (!("@id" in value) || !Object.keys(value).every((key) => key === "@id" || key === "@type")) return value;
      // Of several objects with one id, the fullest is the last to be put in the map.
      const size = (thing: object) => Object.keys(thing).length;
      this.#byId ??= new Map(
        [...thingsIn(blocks)].sort((a, b) => size(a) - size(b)).map((thing) => [thing["@id"], thing]),
      );
      return this.#byId.get(value["@id"]) ?? value;
    };
    return ofType(blocks, type).flatMap((thing) => follow(thing, path, expand));
  }
}
