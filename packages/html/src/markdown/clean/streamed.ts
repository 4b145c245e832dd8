import type { Node } from "../node.ts";
import { walk } from "../walk.ts";

/** React sends late content as `<div hidden id="S:1">`, for a script to move to `<template id="B:1">` or `"P:1"`. */
const STREAMED_ID = /^(.*)([SBP]):([\da-f]+)$/;

export const isStreamed = ({ attributes }: Node): boolean => STREAMED_ID.test(attributes.id ?? "");

/**
 * Removes the placeholders of late content, such as "Loading…". Each runs from its `<template>` to the matching
 * `<!--/$-->`.
 */
function dropStandIns(parent: Node, filled: ReadonlySet<Node>): void {
  const kept: Node["children"] = [];
  let standIn: Node["children"] = [];
  let depth = 0;
  for (const child of parent.children) {
    (depth > 0 ? standIn : kept).push(child);
    if (typeof child === "string") continue;
    if (depth === 0) depth = filled.has(child) && /B:\w+$/.test(child.attributes.id ?? "") ? 1 : 0;
    else if (child.name.startsWith("$")) depth++;
    else if (child.name === "/$" && --depth === 0) standIn = [];
  }
  parent.children = kept.concat(standIn);
}

/** Moves content that React streamed after the rest of the page into the `<template>` that marks its place. */
export function placeStreamed(root: Node): void {
  const places = new Map<string, Node>();
  const moves: [segment: Node, place: Node][] = [];
  walk(root, {
    // Only empty places that came earlier count, so no segment is moved into itself.
    enter(node) {
      if (node.name !== "template" && (places.size === 0 || node.name !== "div")) return true;
      const [, prefix, kind, number] = STREAMED_ID.exec(node.attributes.id ?? "") ?? [];
      const key = `${prefix}:${number}`;
      const place = places.get(key);
      if (kind === "S" && place) {
        moves.push([node, place]);
        places.delete(key);
      } else if (kind && node.name === "template" && node.children.length === 0) places.set(key, node);
      return true;
    },
  });
  for (const [segment, place] of moves) {
    place.name = "span";
    place.children = segment.children;
    place.ownLength = segment.ownLength;
    for (const child of place.elements) child.parent = place;
    segment.dropped = true;
  }
  const filled = new Set(moves.map(([, place]) => place));
  for (const parent of new Set(moves.map(([, place]) => place.parent as Node))) dropStandIns(parent, filled);
}
