import { isNode, type Node, walk } from "../nodes.ts";

/** React sends late content as `<div hidden id="S:1">`, for a script to move to `<template id="B:1">` or `"P:1"`. */
const STREAMED_ID = /^(.*)([SBP]):([\da-f]+)$/;

/** Shows content that was streamed after the page's frame, in the place that the frame keeps for it. */
export function placeStreamed(root: Node): void {
  const places = new Map<string, Node>();
  const moves: [segment: Node, place: Node | undefined][] = [];
  walk(root, {
    // Only places that came earlier count, so no segment is moved into itself.
    enter(node) {
      const { id, hidden } = node.attributes;
      const [, prefix, kind, number] = (id?.includes(":") && STREAMED_ID.exec(id)) || [];
      if (kind === "S" && hidden !== undefined) moves.push([node, places.get(`${prefix}:${number}`)]);
      else if (kind && node.name === "template") places.set(`${prefix}:${number}`, node);
      return true;
    },
  });
  for (const [segment, place] of moves) {
    segment.attributes = {};
    if (!place || place.children.length > 0) continue;
    Object.assign(place, { name: "span", children: segment.children });
    for (const child of place.children) if (isNode(child)) child.parent = place;
    segment.children = [];
  }
}
