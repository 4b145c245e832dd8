import type { List } from "./lists.ts";
import { type Box, findIn, type Outline } from "./outline.ts";
import type { Run } from "./runs.ts";

/** The kinds of element that a record's values are in. */
function shapeOf(page: Outline, { head, tail }: Run): Set<string> {
  const shape = new Set<string>();
  for (const box of [head, ...tail]) {
    findIn(page, box, ({ tag, classes, ownSize, links, images }) => {
      if (ownSize > 0 || (tag === "a" && links > 0) || (tag === "img" && images > 0))
        shape.add(tag).add(`${tag}.${classes.meaningful[0]}`);
      return false;
    });
  }
  return shape;
}

/**
 * Leaves out what only sits among the records, such as a row of headers, an advertisement or a "Load more" tile. Takes in
 * a sibling that has their shape under another class, such as a featured post.
 */
function byShape(page: Outline, records: Run[]): Run[] {
  const counts = new Map<string, number>();
  const shapes = records.map((record) => shapeOf(page, record));
  for (const shape of shapes) for (const part of shape) counts.set(part, (counts.get(part) ?? 0) + 1);
  const usual = [...counts].filter(([, count]) => count > records.length * 0.7).map(([part]) => part);
  const likenessOf = (shape?: Set<string>) => usual.filter((part) => shape?.has(part)).length;
  const kept = records.filter((_, at) => likenessOf(shapes[at]) >= usual.length * 0.45);
  if (usual.length < 4 || records.some(({ tail, end }) => tail.length > 0 || end)) return kept;
  const heads = new Set(records.map(({ head }) => head));
  const largest = records.reduce((most, { head }) => Math.max(most, head.size), 0);
  const featured = [...new Set(records.map(({ head }) => head.parent))]
    .flatMap((parent) => parent?.children ?? [])
    .filter((box) => !heads.has(box) && !box.hidden && box.tag === records[0]?.head.tag && box.size < largest * 3)
    .map((head): Run => ({ head, tail: [] }))
    .filter((record) => likenessOf(shapeOf(page, record)) >= usual.length * 0.9);
  return featured.length > 0 ? [...kept, ...featured].sort((a, b) => a.head.index - b.head.index) : kept;
}

/** The one child that holds all of a box's content. */
function onlyChildOf({ children, size, images, links, tag, classes }: Box): Box | undefined {
  if (tag === "a" || tag === "article" || tag === "tr" || classes.meaningful.length > 0) return undefined;
  return children.find(
    (child) => child.size === size && child.images === images && child.links === links && child.children.length > 1,
  );
}

/** A list's records. Where each is wrapped in a nameless element, such as a grid's column, it is what is inside. */
export function recordsOf(page: Outline, { records, tables }: List): Run[] {
  if (tables) return records;
  let kept = byShape(page, records);
  while (kept.length > 0 && kept.every(({ head, tail, end }) => tail.length === 0 && !end && onlyChildOf(head)))
    kept = kept.map(({ head }) => ({ head: onlyChildOf(head) as Box, tail: [] }));
  return kept;
}
