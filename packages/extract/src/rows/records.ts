import type { List } from "./lists.ts";
import { type Box, findIn, type Outline } from "./outline.ts";
import type { Run } from "./runs.ts";

/** Leaves out what only sits among the records, such as a row of headers, an advertisement or a "Load more" tile. */
function withoutStrays(page: Outline, records: Run[]): Run[] {
  const counts = new Map<string, number>();
  const shapes = records.map(({ head, tail }) => {
    const shape = new Set<string>();
    for (const box of [head, ...tail]) {
      findIn(page, box, ({ tag, classes, ownSize, links, images }) => {
        if (ownSize > 0 || (tag === "a" && links > 0) || (tag === "img" && images > 0))
          shape.add(tag).add(`${tag}.${classes.meaningful[0]}`);
        return false;
      });
    }
    for (const part of shape) counts.set(part, (counts.get(part) ?? 0) + 1);
    return shape;
  });
  const usual = [...counts].filter(([, count]) => count > records.length * 0.7).map(([part]) => part);
  return records.filter((_, at) => usual.filter((part) => shapes[at]?.has(part)).length >= usual.length * 0.45);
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
  let kept = withoutStrays(page, records);
  while (kept.length > 0 && kept.every(({ head, tail, end }) => tail.length === 0 && !end && onlyChildOf(head)))
    kept = kept.map(({ head }) => ({ head: onlyChildOf(head) as Box, tail: [] }));
  return kept;
}
