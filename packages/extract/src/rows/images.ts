import { compileFields, type FieldValue } from "@crawl/html";
import { type ChildNode, type Element, isTag } from "domhandler";
import { type Box, findIn, type Outline } from "./outline.ts";
import type { Run } from "./runs.ts";

const DECORATION = /\b(?:icon|badge|flag|stars?|rating|spinner|loader|emoji|swatch)\b/;

function isPicture({ tag, classes, element: { attribs } }: Box): boolean {
  const isSmall = Number(attribs.width) > 1 && Number(attribs.width) < 33;
  return (
    tag === "img" &&
    !isSmall &&
    !DECORATION.test(classes.words) &&
    !/\bicons?(?![a-z])/.test(attribs.src?.slice(0, 300) ?? "")
  );
}

/** A record's picture: its first image that is no icon. */
export function pictureOf(page: Outline, { head, tail }: Run): Box | undefined {
  return [head, ...tail].map((box) => (box.images > 0 ? findIn(page, box, isPicture) : undefined)).find(Boolean);
}

/** Each image's absolute address, just as the field `img::url` gives it, which knows where lazy loaders keep it. */
export function imageAddresses({ source, parser, boxes }: Outline): Map<Element, string> {
  const read = compileFields({ images: { selector: "img::url", all: true } }, { parser, onWarning() {} });
  const addresses = read(source).images as FieldValue[];
  const found = new Map<Element, string>();
  const pending: ChildNode[] = boxes[0] ? [boxes[0].element] : [];
  for (let node = pending.pop(), at = 0; node; node = pending.pop()) {
    if (!isTag(node)) continue;
    const address = node.name === "img" ? addresses[at++] : undefined;
    if (typeof address === "string" && !/^data:|#$/.test(address)) found.set(node, address);
    for (let child = node.lastChild; child; child = child.prev) pending.push(child);
  }
  return found;
}
