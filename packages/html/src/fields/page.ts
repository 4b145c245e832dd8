import type { JsonLdOptions } from "../extract/json-ld.ts";
import type { Resolve } from "../extract/resolve.ts";
import { linkResolver } from "../links.ts";
import type { Slot } from "../parse/outline.ts";
import { headerOf, type Source } from "../parse/source.ts";
import { select } from "../select/select.ts";
import { elementAround, type Value } from "./value.ts";

/** What a page's fields share. Each part is worked out when a field first needs it. */
export class Page {
  #resolve: Resolve | undefined;
  #language: string | undefined;
  #derived: Map<string, unknown> | undefined;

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

  /** Caches a value under a key, for all of the page's fields. */
  derived<T>(key: string, make: () => T): T {
    this.#derived ??= new Map();
    if (!this.#derived.has(key)) this.#derived.set(key, make());
    return this.#derived.get(key) as T;
  }
}
