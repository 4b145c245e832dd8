import { compileCss } from "../css/css.ts";
import { JSON_LD, jsonLd, thingsOf } from "../extract/json-ld.ts";
import { itemsIn, microdata, shownValues } from "../extract/microdata.ts";
import { isObject, ofType, type Thing, thingsIn } from "../extract/things.ts";
import { isElement, isNode, textOf, treeOf } from "../parse/tree.ts";
import { follow } from "../values/json.ts";
import type { Page } from "./page.ts";
import type { StructuredPath } from "./syntax.ts";
import type { Value } from "./value.ts";

/** Finds structured values in a row, or without one in the page. */
export type Lookup = (page: Page, row: Value | undefined) => Value[];

type Format = StructuredPath["format"];

function thingsOfPage(page: Page, format: Format): Thing[] {
  const { source, onDamage: onWarning } = page;
  return page.derived(format, () => (format === "jsonld" ? jsonLd(source, { onWarning }) : microdata(source)));
}

function thingsOfRow(page: Page, format: Format, row: Value): Thing[] {
  if ("data" in row) return [row.data].filter(isObject);
  const { tree, match } = row;
  if (!isNode(match)) return [];
  const slot = tree.slotOf(match);
  return tree.derived(`${format} in ${slot.index}`, () =>
    format === "microdata"
      ? itemsIn(page.source, tree, slot)
      : compileCss(JSON_LD)(tree, [match], {}).flatMap((script) => thingsOf(textOf(tree, script)) ?? []),
  );
}

/** A bare `{ "@id": … }` stands for the page's object of that id, and `{ "@value": … }` for its value. */
function expand(value: unknown, page: Page, format: Format): unknown {
  if (!isObject(value)) return value;
  if ("@value" in value) return value["@value"];
  if (!("@id" in value) || !Object.keys(value).every((key) => key === "@id" || key === "@type")) return value;
  const byId = page.derived(`${format} by id`, () => {
    // Of several objects with one id, the fullest is the last to be put in the map.
    const size = (thing: object) => Object.keys(thing).length;
    const things = [...thingsIn(thingsOfPage(page, format))].sort((a, b) => size(a) - size(b));
    return new Map(things.map((thing) => [thing["@id"], thing]));
  });
  return byId.get(value["@id"]) ?? value;
}

/** A property that is an element's text was written for readers, and so in the page's language. */
function microdataValue(data: unknown, { source }: Page, row: Value | undefined): Value {
  const tree = row && "tree" in row ? row.tree : treeOf(source);
  const match = typeof data === "string" ? shownValues(tree).get(data) : undefined;
  return match ? { data, from: { tree, match }, isText: true } : { data };
}

/** Finds what a path leads to from each object of a type. */
export function pathLookup({ format, type, path }: StructuredPath): Lookup {
  return (page, row) => {
    // Reading the page's own blocks is what warns of damaged ones.
    if (format === "jsonld") thingsOfPage(page, format);
    return ofType(row ? thingsOfRow(page, format, row) : thingsOfPage(page, format), type)
      .flatMap((thing) => follow(thing, path, (value) => expand(value, page, format)))
      .map((data) => (format === "microdata" ? microdataValue(data, page, row) : { data }));
  };
}

/** Finds the `content` of each `<meta>` that has the name as its `name`, `property` or `itemprop`. */
export function metaLookup(name: string): Lookup {
  const wanted = name.toLowerCase();
  const fits = (written = "") =>
    written.trim().toLowerCase() === wanted || written.toLowerCase().split(/\s+/).includes(wanted);
  return ({ source }, row) => {
    if (row && "data" in row) return [];
    const tree = row?.tree ?? treeOf(source);
    return compileCss("meta[content]")(tree, [row?.match ?? tree.root], {})
      .filter(isElement)
      .filter(({ attribs }) => fits(attribs.name) || fits(attribs.property) || fits(attribs.itemprop))
      .map((owner) => ({ tree, match: { owner, name: "content", value: owner.attribs.content?.trim() ?? "" } }));
  };
}
