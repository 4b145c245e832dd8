import { compileCss } from "../css/css.ts";
import { isObject, JSON_LD, type JsonLdOptions, jsonLd, ofType, thingsIn, thingsOf } from "../extract/json-ld.ts";
import type { Resolve } from "../extract/resolve.ts";
import { linkResolver } from "../links.ts";
import type { Slot } from "../parse/outline.ts";
import { headerOf, type Source } from "../parse/source.ts";
import { textOf } from "../parse/tree.ts";
import { select } from "../select/select.ts";
import { follow } from "../values/json.ts";
import { elementAround, type Value } from "./value.ts";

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
    const around = elementAround(value);
    if (around) {
      const { tree, match } = around;
      let slot: Slot | undefined = tree.slotOf(match);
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

  /** The JSON-LD objects of a type in a row, or without one in the page. */
  things(type: string, row?: Value): unknown[] {
    this.#blocks ??= jsonLd(this.source, { onWarning: this.onDamage });
    if (!row) return ofType(this.#blocks, type);
    if ("data" in row) return ofType([row.data].filter(isObject), type);
    const scripts = compileCss(JSON_LD)(row.tree, [row.match], {});
    return ofType(
      scripts.flatMap((script) => thingsOf(textOf(row.tree, script)) ?? []),
      type,
    );
  }

  /** What a path leads to from each of those. A bare `{ "@id": … }` stands for the object of that id. */
  structured(type: string, path: string[], row?: Value): unknown[] {
    const things = this.things(type, row);
    const blocks = this.#blocks ?? [];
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
    return things.flatMap((thing) => follow(thing, path, expand));
  }
}
