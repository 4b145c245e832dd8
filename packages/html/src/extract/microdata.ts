import type { Element } from "domhandler";
import { linkResolver } from "../links.ts";
import type { Slot } from "../parse/outline.ts";
import { detach, nameOf, type Source } from "../parse/source.ts";
import type { Attributes } from "../parse/tags.ts";
import { type Tree, textOf, treeOf } from "../parse/tree.ts";
import { innerTextOf } from "../select/inner-text.ts";
import { type ItemSyntax, SYNTAXES, VALUE_ATTRIBUTES } from "./microdata-syntax.ts";
import { ofType, type Thing, withoutVocabulary } from "./things.ts";

/** Which items to give. */
export interface MicrodataOptions {
  /** Gives only items of this type, or of one of these, or of their schema.org subtypes. Default: each outermost item. */
  type?: string | readonly string[];
}

const MAX_DEPTH = 500;
/** Nested properties and `itemref` repeat parts of a page, so a small page could otherwise give gigabytes. */
const MAX_GROWTH = 50;
const NONE: Attributes = Object.create(null);

const words = (list = ""): string[] => [...new Set(list.split(/\s+/).filter(Boolean))];
const names = (list?: string): string[] => [...new Set(words(list).map((word) => detach(withoutVocabulary(word))))];
const oneOrAll = (values: unknown[]): unknown => (values.length === 1 ? values[0] : values);

/** Maps each value read so far to the element whose text it is, or to `undefined` if it came from an attribute. */
export const shownValues = (tree: Tree): Map<string, Element | undefined> => tree.derived(shownValues, () => new Map());

/** Reads the items of one syntax, from one element and all that is in it. */
class ItemReader {
  readonly #open = new Set<Slot>();
  readonly #read = new Set<Slot>();
  #budget: number;

  constructor(
    readonly source: Source,
    readonly tree: Tree,
    readonly syntax: ItemSyntax,
  ) {
    this.#budget = MAX_GROWTH * tree.markup.length;
  }

  /** The items that are no other item's property, with their places. */
  outermost(root: Slot): [index: number, item: Thing][] {
    const scopes: Slot[] = [];
    for (let index = root.index, last = this.tree.lastIn(root); index <= last; index++) {
      const slot = this.tree.at(index) as Slot;
      if (this.syntax.scope in this.#attributes(slot)) scopes.push(slot);
    }
    // An item that names a property but has no owner is outermost too, which is only known once the others are read.
    const isProperty = (slot: Slot) => Number(this.syntax.property in this.#attributes(slot));
    return scopes
      .sort((a, b) => isProperty(a) - isProperty(b))
      .flatMap((slot) => (this.#read.has(slot) ? [] : [[slot.index, this.#item(slot)]]));
  }

  #attributes(slot: Slot): Attributes {
    return slot.tag && (slot.tag.isFrame || slot.end - slot.start > 6) ? this.tree.element(slot).attribs : NONE;
  }

  #spend(amount: number): void {
    this.#budget -= amount;
    if (this.#budget >= 0 && this.#open.size <= MAX_DEPTH) return;
    const excess =
      this.#budget < 0 ? `repeats the page over ${MAX_GROWTH} times` : `nests over ${MAX_DEPTH} items deep`;
    throw new RangeError(`The microdata of ${nameOf(this.source)} ${excess}, which is too much to read`);
  }

  #byId(id: string): Slot[] {
    const slots = this.tree.derived("slots by id", () => {
      const all = this.tree.nodes.map((node) => this.tree.slotOf(node));
      return new Map(all.reverse().map((slot) => [this.#attributes(slot).id, slot]));
    });
    return slots.has(id) ? [slots.get(id) as Slot] : [];
  }

  /** The elements that hold an item's properties, in document order. */
  #properties(item: Slot): Slot[] {
    const { scope, property, references = "" } = this.syntax;
    const found = new Set<Slot>();
    for (const root of [item, ...words(this.#attributes(item)[references]).flatMap((id) => this.#byId(id))]) {
      for (let index = root.index + Number(root === item), last = this.tree.lastIn(root); index <= last; index++) {
        const slot = this.tree.at(index) as Slot;
        const attributes = this.#attributes(slot);
        this.#spend(1);
        // An item that is being read cannot be its own property.
        if (property in attributes && !this.#open.has(slot)) found.add(slot);
        if (scope in attributes) index = slot.last;
      }
    }
    return [...found].sort((a, b) => a.index - b.index);
  }

  #url(address: string | undefined): string {
    if (address === undefined) return "";
    const resolve = this.tree.derived(linkResolver, () => linkResolver(this.source));
    return resolve(address)?.href ?? address.trim();
  }

  /** A property's value, if an attribute holds it. */
  #attributeValue(slot: Slot): string | undefined {
    const attributes = this.#attributes(slot);
    const tag = slot.tag?.name ?? "";
    // The standard has `content` only on <meta>, but search engines read it everywhere, so pages put it everywhere.
    if (attributes.content !== undefined) return attributes.content.trim();
    const urlAttribute = this.syntax.urlAttribute(tag, attributes);
    if (urlAttribute) return attributes[urlAttribute]?.trim() ? this.#url(attributes[urlAttribute]) : "";
    return attributes[VALUE_ATTRIBUTES.get(tag) ?? ""]?.trim();
  }

  #text(slot: Slot): string {
    const shown = shownValues(this.tree);
    const value = this.#attributeValue(slot);
    if (value !== undefined) {
      shown.set(value, undefined);
      return value;
    }
    const element = this.tree.element(slot);
    this.#spend(slot.last - slot.index);
    const text = innerTextOf(this.tree, element) || textOf(this.tree, element).trim();
    if (!shown.has(text)) shown.set(text, element);
    return text;
  }

  #item(slot: Slot): Thing {
    const { scope, type, id, property } = this.syntax;
    const attributes = this.#attributes(slot);
    this.#open.add(slot);
    this.#read.add(slot);
    const values = new Map<string, unknown[]>([
      ["@type", names(attributes[type])],
      ["@id", attributes[id] ? [detach(this.#url(attributes[id]))] : []],
    ]);
    for (const holder of this.#properties(slot)) {
      for (const name of names(this.#attributes(holder)[property])) {
        const value = scope in this.#attributes(holder) ? this.#item(holder) : detach(this.#text(holder));
        this.#spend(name.length + (typeof value === "string" ? value.length : 10));
        if (!values.get(name)?.push(value)) values.set(name, [value]);
      }
    }
    this.#open.delete(slot);
    return Object.fromEntries([...values].flatMap(([name, all]) => (all.length > 0 ? [[name, oneOrAll(all)]] : [])));
  }
}

/** The outermost items in an element, itself included, in document order. */
export function itemsIn(source: Source, tree: Tree, root: Slot): Thing[] {
  return SYNTAXES.filter(({ sign }) => tree.derived(sign, () => sign.test(tree.markup)))
    .flatMap((syntax) => new ItemReader(source, tree, syntax).outermost(root))
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

/**
 * A page's microdata and RDFa Lite items, in the shape that JSON-LD has. Values are strings or nested items, a repeated
 * property is an array, and URLs are absolute. schema.org's types and properties have their short names.
 *
 * ```ts
 * microdata(page, { type: "Product" }); // [{ "@type": "Product", name: "Kettle", offers: { "@type": "Offer", price: "49.90" } }]
 * ```
 */
export function microdata(source: Source, options: MicrodataOptions = {}): Record<string, unknown>[] {
  const tree = treeOf(source);
  const items = itemsIn(source, tree, tree.at(0) as Slot);
  return options.type === undefined ? items : ofType(items, options.type);
}
