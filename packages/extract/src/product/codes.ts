import type { Page } from "../page/page.ts";
import { best, firstOf, lettersOf } from "../page/text.ts";
import type { Facts } from "./facts.ts";
import { labelled, labelPattern } from "./labels.ts";
import type { Scene } from "./scene.ts";
import { codeIn, gtinIn } from "./values.ts";

/** A code, with how likely it is to be the one that the shop sells the product under. */
export interface Code {
  code: string;
  score: number;
}

const SKU_LABEL = labelPattern(
  [
    "sku(?: code| number| no)?|(?:item|product|article|art|stock|catalog(?:ue)?|cat|style|order)\\.?[ -]?(?:code|number|no|nr|id|ref|(?=#))",
    "ref(?:erence|erencia|erência)?|réf(?:érence)?(?: produit)?|(?:artikel|produkt|bestell|art|best|vare)\\.?[ -]{0,2}(?:nummer|nr|code)",
    "code (?:produit|article)|c[óo]d(?:igo|ice)?\\.?(?: d[eo]l?)? (?:produ[ct]{1,2}o|prodotto|art[ií]c[ou]lo|produs)|c[óo]d(?:igo|ice|e)?",
    "k[óo]d (?:produktu|zboží|tovaru)|cikkszám|tuotenumero|tootekood|(?:ürün|stok) kodu|артикул|код товар[ау]|商品(?:番号|コード|编号|編號)|品番|[货貨][号號]|상품(?:번호|코드)",
  ].join("|"),
);
const GTIN_LABEL = labelPattern(
  "(?:gtin|ean|upc|jan|isbn)(?:[ -]?(?:8|1[0234])(?!\\d))?(?:[ /-](?:code|nummer|ean|upc|gtin))?|barcode|c[óo]d(?:e|igo|ice) ean|штрих-?код",
);
const SKU_NAME = /(?<![a-z])sku(?![a-z])|(?:product|item|article)[-_]*(?:code|number|reference)|ordernumber/i;
const ID_NAME =
  /(?:sku|asin|(?:product|item|article|listing|offer|ad|deal|goods|\bp)s?[-_]?(?:id|code|number|no))\]?$/i;
const ID_LABEL = /(?:\bid|\bno|\bnr|number|nummer|code|n[°º]|番号|[编編][号號]|번호|номер|код)[\s.:：#]*$/i;

/** The first word of a value, if it is written as codes are. */
function firstCode(value: string, mayBeLetters: boolean): string | undefined {
  const code = /^(?:\d{1,4}(?: \d{2,4})+$|[\p{L}\d][\p{L}\d._/+-]*)/u.exec(value)?.[0].replace(/[./-]+$/, "");
  return code &&
    code.length > 1 &&
    (/\d/.test(code) || (mayBeLetters && code === value && /^[A-Z]+[-_]?[A-Z]|-/.test(code)))
    ? codeIn(code)
    : undefined;
}

/** The parts of the page's URL that it also gives as a product's id, in a form, an attribute or its text. */
function idsInUrl({ url, canonical, layout }: Page): string[] {
  const parts = [url, canonical].flatMap((each) =>
    each ? [...each.pathname.split("/").reverse(), ...each.searchParams.values()] : [],
  );
  const words = parts.slice(0, 30).flatMap((part) => [part.replace(/\.\w+$/, ""), ...part.split(/[-_.,]/).slice(-5)]);
  const tokens = new Set(words.filter((word) => /^(?=.*\d)[\w-]{4,24}$/.test(word.slice(0, 30))));
  if (tokens.size === 0) return [];
  const inInput = layout
    .all("input")
    .find(
      ({ element: { attribs } }) => tokens.has(attribs.value ?? "") && ID_NAME.test(attribs.name ?? attribs.id ?? ""),
    );
  if (inInput) return [inInput.element.attribs.value as string];
  const inText = [...tokens].filter((token) => {
    const at = layout.text.indexOf(token);
    return at >= 0 && ID_LABEL.test(layout.text.slice(Math.max(0, at - 20), at));
  });
  if (inText.length > 0) return inText;
  for (const {
    element: { attribs },
  } of layout.boxes) {
    for (const name in attribs)
      if (name.startsWith("data-") && ID_NAME.test(name) && tokens.has(attribs[name] as string))
        return [attribs[name] as string];
  }
  return [];
}

/** A bare "Code" may be a voucher's, and a "Reference" among the details the maker's. */
function labelScore(label: string, distance: number): number {
  if (/^c[óo]d\w*\W*$/i.test(label)) return distance < 300 ? 3.5 : 0;
  return distance < 1000 || /^sku/i.test(label) ? 5 - distance / 10_000 : 2.6;
}

/** The codes that the page shows as the product's, by a label or in an element or a form's field named for it. */
export function shownCodes(scene: Scene): Code[] {
  const { layout } = scene.page;
  const byLabel = labelled(scene, SKU_LABEL).map(({ label, value, distance }) => ({
    code: firstCode(value, /^sku/i.test(label)),
    score: labelScore(label, distance),
  }));
  const named = layout
    .between(scene.from, scene.to)
    .filter((box) => box.end - box.start < 50 && SKU_NAME.test(box.names));
  const byName = named
    .slice(0, 20)
    .filter((box) => !scene.isElsewhere(box))
    .map((box) => {
      const text = codeIn(layout.textOf(box)) ?? "";
      return { code: firstCode(text, true) === text ? text : undefined, score: 3.2 };
    });
  const inForms = layout
    .all("input")
    .filter((box) => /^(?:(?:product)?[-_]?sku|asin)$/i.test(box.element.attribs.name ?? "") && scene.reaches(box))
    .slice(0, 20)
    .flatMap((box) => (scene.isElsewhere(box) ? [] : (codeIn(box.element.attribs.value) ?? [])));
  // Several codes are those of variants.
  const byForm = new Set(inForms).size === 1 ? [{ code: inForms[0], score: 2.8 }] : [];
  return [...byLabel, ...byName, ...byForm].filter((each): each is Code => Boolean(each.code) && each.score > 0);
}

/** The code that the shop sells the product under. One that it shows to buyers beats one that only its data has. */
export function skuOf({ page }: Scene, sources: Facts[], shown: Code[]): string | undefined {
  const isShown = (code: string) =>
    shown.some((each) => lettersOf(each.code) === lettersOf(code)) || page.layout.text.includes(code);
  const candidates = [
    ...sources.flatMap(({ sku }) => (sku ? [{ code: sku, score: isShown(sku) ? 6 : 4 }] : [])),
    ...shown,
    ...sources.flatMap(({ otherCode }) => (otherCode ? [{ code: otherCode, score: 2.5 }] : [])),
  ];
  const top = best(candidates);
  return top && top.score >= 3 ? top.code : (idsInUrl(page)[0] ?? top?.code);
}

/** The GTIN that the page shows by a label. */
export const shownGtin = (scene: Scene): string | undefined =>
  firstOf(labelled(scene, GTIN_LABEL), ({ label, value }) =>
    gtinIn(`${/isbn/i.test(label) ? "isbn:" : ""}${/^[\dX -]*/.exec(value)?.[0]}`),
  );
