import { type Box, oneLine } from "../page/layout.ts";
import type { Scene } from "./scene.ts";

/** What follows a label on the page, as in "Brand: Acme" or in the next cell of a table. */
export interface Labelled {
  label: string;
  value: string;
  box: Box;
  distance: number;
}

/** A label starts a line or an element, or follows a mark that parts a line's values. */
export const labelPattern = (labels: string): RegExp =>
  new RegExp(`(?<=[\\n\\t(]|[|,;•·/-] )(${labels})(?![a-zа-я])\\.?([\\s:：#\\u200e\\u200f]{0,12})`, "gi");

/** The values that have one of a pattern's labels, outside the parts of the page that are about something else. */
export function labelled(scene: Scene, pattern: RegExp): Labelled[] {
  const { layout } = scene.page;
  const from = Math.max(0, scene.from - 1);
  const text = layout.text.slice(from, scene.to + 20_000);
  return [...text.matchAll(pattern)].slice(0, 100).flatMap(({ 0: whole, 1: label = "", 2: gap = "", index }) => {
    const box = layout.boxAt(from + index);
    const [value = ""] = text.slice(index + whole.length, index + whole.length + 100).split(/[\n\t]|\s[|•·]\s/, 1);
    // In a row of column headers, what follows a label is the next header.
    const isHeader = box.tag === "th" && layout.boxAt(from + index + whole.length).tag === "th" && gap.includes("\n");
    if (isHeader || scene.isElsewhere(box) || !(/[:：\n\t]/.test(gap) || /^\S*\d/.test(value))) return [];
    return [
      { label: label + gap, value: oneLine(value), box, distance: Math.abs(scene.regions.distanceTo(from + index)) },
    ];
  });
}
