import { type Box, closest, oneLine } from "../page/layout.ts";
import { Region } from "../page/regions.ts";
import { spelledOut } from "../page/text.ts";
import { type Amount, PRICE_NAME } from "./amounts.ts";
import type { Scene } from "./scene.ts";

/** A price that a page shows. */
export interface ShownPrice extends Amount {
  /** How likely it is to be what the product costs. */
  score: number;
  /** `former` is struck out or labelled as past. `regular` is past only if there is a lower price beside it. */
  kind: "current" | "regular" | "former" | "other";
}

const FORMER_NAME =
  / (?:old\w*|was|before|previous|prev|strike\w*|struck|crossed|(?:line ?)?through|compare|list ?price|price list|rrp|msrp|uvp|streich\w*|pseudo\w*|barre|tachado|anterior|antes) /;
const REGULAR_NAME = / (?:regular|original|origin|orig|normal|standard|retail|base|full|initial) /;
const CURRENT_NAME =
  / (?:sale|sales|special|current|final|now|new|our\w*|actual|main|deal\w*|offer|sell|selling|reduced|promo) /;
const OTHER_NAME =
  / (?:ship\w*|delivery|versand\w*|savings?|save|saved|unit price|price (?:per )?unit|per unit|ppu|grundpreis|instal+ments?|monthly|financ\w+|cuotas|parcel\w*|points|coupon|voucher|subtotal|warranty|insurance|filter|tier|ex(?:cl\w*)? (?:vat|tax)|no ?tax|without tax) /;

const FORMER_LABEL =
  /(?:\b(?:was|rrp|r\.r\.p|msrp|m\.?r\.?p|list price|compare at|previously|originally|before|uvp|statt|vorher|bisher|avant|au lieu de|antes|pvpr?|prima|anziché|adviesprijs|prp)|(?:original|old|previous|retail|recommended) price(?: was)?|preisempfehlung|prix (?:conseillé|initial|barré)|ancien prix|prezzo (?:consigliato|di listino)|precio (?:recomendado|anterior)|старая цена|^de(?=:)|原[價价]|市[場场]?[價价]|定[価價]|建議售價|정가|소비자가)[\s.:：*]*$/i;
const REGULAR_LABEL =
  /(?:regular|normal|reg\.)(?: price|preis)?[\s:]*$|(?:normaler|regulärer) preis[\s:]*$|(?:prix|precio) (?:habituel|normal|habitual)[\s:]*$/i;
const PRICE_LABEL =
  /(?:price|preis|prix|precio|prezzo|preço|prijs|pris|cena|цена|now|jetzt|nur|only|[価价價]格?|판매가)[\s:：]*$/i;
const OTHER_BEFORE =
  /(?:\b(?:sav(?:e|ings?)|over|above|spend|shipping|delivery|postage|spar(?:en|st|e)|ersparnis|versand\w*|livraison|(?:offerte?|gratuite?) dès|envío|ahorr\w+|risparmi\w*|spedizione|payments of|instal+ments of|deposit|subtotal|basket|cart|warenkorb)|économi\S+|доставка|[運运]費|送料|배송비|滿|满|\d ?x(?: de)?|\+)(?: (?:up to|from|of|ab|sie|de|da))?[\s:：]*$/i;
/** A dash that stands apart from the amount, after other words, is no minus sign. */
const MINUS = /^[-−]\s*$|\s[-−]\t?$/;
const OTHER_AFTER =
  /^[\s*]*(?:(?:\/|per |pro |par |a |al )\s*(?:\d+ ?)?(?:mo|month|monat|mois|mes|mese|week|wk|kg|g|l|ml|lit\w+|oz|ounce|fl oz|lb|count|100)\b|off\b|discount|rabatt|gespart|(?:for )?(?:shipping|delivery)(?! (?:incl|calc))|versand(?:kostenfrei)?\b|d['’]éco-?part|de (?:remise|réduction)|以上|이상)/i;
const WITHOUT_TAX =
  /\b(?:ex(?:cl?)?\.? ?(?:vat|tax|gst|btw)|excluding (?:vat|tax)|(?:zzgl|exkl)\.? (?:\d+ ?% )?(?:mwst|ust)|netto|HT|sin iva|bez (?:dph|vat))\b/i;

/** Names such as "with-list-price" tell what is beside a price, not what it is. */
const STATE_NAME = /(?<=^| )(?:has|with)[-_]\S*/g;

const isStruck = ({ tag, element }: Box): boolean =>
  /^(?:del|s|strike)$/.test(tag) || /line-through/.test(element.attribs.style ?? "");

/** The names of the elements around an amount: those that hold only it, and those that hold its neighbours too. */
function namesAround({ box, start, end }: Amount, previous: Amount | undefined, next: Amount | undefined) {
  let [own, shared] = ["", ""];
  for (let at: Box | undefined = box, steps = 0; at && steps < 5 && at.end - at.start < 400; at = at.parent, steps++) {
    const holds = (other: Amount | undefined, { start, end }: Box) =>
      other && other.start >= start && other.start < end;
    if (holds(previous, at) || holds(next, at) || at.end - at.start > end - start + 60) shared += ` ${at.names}`;
    else own += ` ${at.names}`;
  }
  return { own: spelledOut(own.replace(STATE_NAME, "")), shared };
}

function kindOf(box: Box, names: string, label: string): ShownPrice["kind"] {
  if (closest(box, isStruck, 4) || FORMER_NAME.test(names) || FORMER_LABEL.test(label)) return "former";
  if (OTHER_NAME.test(names)) return "other";
  // A swatch shows what another size or colour costs.
  const isChosen = (above: Box) => /select(?:ed)?\b|active|checked/i.test(above.names);
  if (names.includes(" swatch") && !closest(box, isChosen, 12)) return "other";
  return REGULAR_NAME.test(names) || REGULAR_LABEL.test(label) ? "regular" : "current";
}

function judge(scene: Scene, amount: Amount, previous: Amount | undefined, next: Amount | undefined): ShownPrice {
  const { page, regions } = scene;
  const { box, start, end } = amount;
  const { text } = page.layout;
  const lines = text.slice(Math.max(previous?.end ?? 0, start - 100), start).split("\n");
  const [before = "", after = ""] = [
    lines.at(-1),
    text.slice(end, Math.min(next?.start ?? Infinity, end + 100)).split("\n", 1)[0],
  ];
  // A label may be in a cell or a block of its own.
  const above = oneLine(lines.at(-2) ?? "");
  const isLabel = /[:：]$/.test(above) || (lines.length > 2 && FORMER_LABEL.exec(above)?.index === 0);
  const label = oneLine(before) || (isLabel ? above : "");
  const { own, shared } = namesAround(amount, previous, next);
  const isRange =
    previous !== undefined && /^\s*[-–—~]\s*$/.test(text.slice(previous.end, Math.min(start, previous.end + 10)));
  const isOther = isRange || MINUS.test(before) || OTHER_BEFORE.test(label) || OTHER_AFTER.test(after);
  const kind = isOther ? "other" : kindOf(box, own, label);

  const distance = regions.distanceTo(start);
  let score = 3 - Math.log2(1 + Math.abs(distance) / (distance < 0 ? 100 : 250));
  score += PRICE_NAME.test(own) ? 2 : PRICE_NAME.test(shared) ? 1.2 : 0;
  if (CURRENT_NAME.test(own) || PRICE_LABEL.test(label)) score += 0.7;
  if (WITHOUT_TAX.test(label.slice(-20) + after.slice(0, 25))) score -= 1;
  if (before.length + after.length > 60) score -= 1.5;
  if (regions.isIn(box, Region.hidden)) score -= 2.5;
  if (closest(box, (outer) => page.leadsAway(outer))) score -= 2.5;
  return { ...amount, score, kind };
}

/** The prices around the headline that may be the product's own. */
export function shownPrices(scene: Scene): ShownPrice[] {
  const { amounts } = scene;
  return amounts.flatMap((amount, at) =>
    scene.isElsewhere(amount.box) ? [] : [judge(scene, amount, amounts[at - 1], amounts[at + 1])],
  );
}
