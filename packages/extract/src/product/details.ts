import type { Box } from "../page/layout.ts";
import { Region } from "../page/regions.ts";
import { firstOf, plainLine } from "../page/text.ts";
import { labelled, labelPattern } from "./labels.ts";
import type { Scene } from "./scene.ts";

const BRAND_LABEL = labelPattern(
  "brand(?: name)?|marke|marque|marca|merk|marka|märke|značka|бренд|ブランド|品牌|브랜드",
);
const MAKER_LABEL = labelPattern(
  "manufacturer|hersteller|fabricante?|produttore|producent|výrobce|производитель|メーカー",
);
const BRAND_NAME = /product[-_]*(?:brand|vendor|manufacturer)|(?:^| )brand(?:[-_]?name)?(?: |$)/i;
const DESCRIPTION_NAME = /descri[pzç]|beschreibung|product[-_]*(?:desc|summary)/i;
const DESCRIPTION_HEADING = /^(?:product |produkt)?(?:descri\p{L}+|beschreibung(?:en)?)(?: d\p{L}+ prod\p{L}+)?:?\n+/iu;

/** The brand that the page shows, by a label or beside the headline. */
export function shownBrand(scene: Scene): string | undefined {
  const { layout } = scene.page;
  const asBrand = (text: string) =>
    text.length <= 40 && /\p{L}/u.test(text) && !/[:：]/.test(text) ? plainLine(text) : undefined;
  const byLabel = (pattern: RegExp) => firstOf(labelled(scene, pattern), ({ value }) => asBrand(value));
  const { start = 0, end = 0 } = scene.headline ?? {};
  // Further from the headline, "brand" is the shop's own logo.
  const isBeside = (box: Box) => BRAND_NAME.test(box.names) && !scene.isElsewhere(box);
  const isLogo = (box: Box) => /^\/?$/.test(scene.page.linkOf(box)?.element.attribs.href ?? "none");
  const byName = () =>
    firstOf(layout.between(start - 100, end + 100).filter(isBeside), (box) =>
      isLogo(box) ? undefined : asBrand(layout.textOf(box)),
    );
  return byLabel(BRAND_LABEL) ?? byName() ?? byLabel(MAKER_LABEL);
}

/** The text of the first element after the headline that is named as a description. */
export function shownDescription(scene: Scene): string | undefined {
  const { page, regions, headline } = scene;
  const after = headline?.end ?? 0;
  const fits = (box: Box) =>
    box.start >= after &&
    box.end - box.start > 30 &&
    box.end - box.start < 20_000 &&
    DESCRIPTION_NAME.test(box.names) &&
    !scene.isElsewhere(box) &&
    !regions.isIn(box, Region.hidden);
  const box = page.layout.boxes.find(fits);
  return (box && page.dom.innerText(box.element).replace(DESCRIPTION_HEADING, "")) || undefined;
}
