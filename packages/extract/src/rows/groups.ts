import { type Box, isCell, isLink, type Outline } from "./outline.ts";
import type { Zone } from "./zones.ts";

/** Boxes that one part of a template made: they have the same tag and kind, and their parents are in one group. */
export interface Group {
  members: Box[];
  children: Group[];
  /** How many different parents the members have. */
  parents: number;
  /** About how many values a member has that most of the others have too. A menu's entry has one or two. */
  width: number;
  /** The length of the members' text that is in such values. */
  regularSize: number;
}

const SAMPLED = 40;

function countParents(boxes: Box[]): number {
  let count = 0;
  for (let at = 0; at < boxes.length; at++) if (at === 0 || boxes[at]?.parent !== boxes[at - 1]?.parent) count++;
  return count;
}

export function groupBy<T, Key>(values: Iterable<T>, keyOf: (value: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const value of values) {
    const key = keyOf(value);
    const group = groups.get(key);
    if (group) group.push(value);
    else groups.set(key, [value]);
  }
  return groups;
}

/** A cell that is a whole card, in a table that only lays a grid out. */
export const isCardCell = (cell: Box): boolean => cell.images > 0 && cell.links > 0 && cell.size > 0;

/** Splits boxes of one tag by class. Each goes by its most common class, so that extra ones do not set it apart. */
function byKind(boxes: Box[], parents: number): Iterable<Box[]> {
  const [first] = boxes as [Box];
  if (isCell(first) && !boxes.every((cell) => cell.size === 0 || isCardCell(cell)))
    return groupBy(boxes, ({ place }) => place).values();
  if (boxes.every(({ classes }) => classes === first.classes)) return [boxes];
  const namesOf = ({ classes }: Box) => (classes.meaningful.length > 0 ? classes.meaningful : classes.layout);
  const holders = new Map<string, Box[]>();
  for (const box of boxes) for (const name of namesOf(box)) holders.get(name)?.push(box) ?? holders.set(name, [box]);
  const weights = new Map<string, number>();
  for (const [name, named] of holders) {
    const { length } = named;
    // In `field field-title`, the class that most parents have just once names the part.
    const namesPart = parents >= 3 && length >= parents * 0.6 && countParents(named) === length;
    const isLayout = named[0]?.classes.meaningful.length === 0;
    weights.set(name, namesPart ? boxes.length + length : isLayout ? 0 : length);
  }
  const heavier = (best: string, name: string) => ((weights.get(name) ?? 0) > (weights.get(best) ?? 1) ? name : best);
  return groupBy(boxes, (box) => namesOf(box).reduce(heavier, "") || box.classes.meaningful[0]).values();
}

/**
 * Splits boxes that no meaningful class tells apart, if they are different parts of their parents: each parent has one
 * with certain classes, which may be generated, or else one with certain children.
 */
function byRole(boxes: Box[]): Box[][] {
  const parents = countParents(boxes);
  if (parents < 2 || boxes.length < parents * 1.5) return [boxes];
  const isRole = (same: Box[]) => same.length >= Math.max(2, parents * 0.6) && countParents(same) === same.length;
  for (const roleOf of [
    (box: Box) => box.classes,
    (box: Box) =>
      box.children
        .slice(0, 3)
        .map(({ tag }) => tag)
        .join(),
  ]) {
    const kinds = [...groupBy<Box, unknown>(boxes, roleOf).values()];
    if (kinds.filter(isRole).flat().length >= boxes.length * 0.7) return kinds;
  }
  return [boxes];
}

/** From 0 if the texts are all the same, as labels and buttons are, to 1 if they all differ. */
export function varietyOf(texts: string[]): number {
  return texts.length < 2 ? 0 : (new Set(texts).size - 1) / (texts.length - 1);
}

export const isProse = ({ startsWithText, ownSize }: Box): boolean => startsWithText && ownSize > 80;

function measure(group: Group): void {
  const { members, children } = group;
  if (members.length < 2) return;
  const sampled = members.slice(0, SAMPLED);
  const [first] = members as [Box];
  const written = sampled.filter(({ pieces }) => pieces > 0);
  // The links and the emphasis in a paragraph are not values of their own.
  const prose = sampled.filter(isProse).length / sampled.length;
  if (written.length > 0) {
    const pieces = prose > 0.3 ? 1 : Math.min(3, ...written.map((box) => box.pieces));
    const variety = varietyOf(written.map(({ sample }) => sample));
    group.width += (written.length / sampled.length) * Math.sqrt(pieces) * (0.55 + 0.45 * variety);
  }
  if (first.tag === "img") group.width += 0.7;
  if (isLink(first)) group.width += 0.2 + 0.3 * varietyOf(sampled.map(({ element }) => element.attribs.href ?? ""));
  for (const { ownSize } of members) group.regularSize += ownSize;
  for (const child of children) {
    const share = (child.parents - 1) / (members.length - 1);
    // Several plain children are several values. Several wide ones are a list, and count once.
    const repeats = child.width < 2 ? Math.min(3, child.members.length / child.parents) ** 0.7 : 1;
    group.width += share * share * child.width * repeats * (1 - prose) ** 2;
    group.regularSize += Math.sqrt(share) * child.regularSize;
  }
}

/** Sorts a page's boxes into groups, from the root down, and gives each box's group by its index. */
export function groupsOf(
  { boxes }: Outline,
  zones: Zone[],
): { groups: Group[]; groupOf: (box: Box) => Group | undefined } {
  const byIndex = new Array<Group | undefined>(boxes.length);
  const groups: Group[] = [];
  function add(members: Box[]): Group {
    const group = { members, children: [], parents: countParents(members), width: 0, regularSize: 0 };
    for (const { index } of members) byIndex[index] = group;
    groups.push(group);
    return group;
  }
  if (boxes[0]) add([boxes[0]]);
  for (const group of groups) {
    const pools = new Map<string, Box[]>();
    for (const member of group.members) {
      for (const child of member.children) {
        // A card's own header or footer is part of it. The site's menus need not be looked into.
        if (child.size + child.images === 0 || (group.members.length === 1 && zones[child.index] === "frame")) continue;
        const key = child.hidden ? `hidden ${child.tag}` : child.tag;
        pools.get(key)?.push(child) ?? pools.set(key, [child]);
      }
    }
    for (const pool of pools.values())
      for (const members of [...byKind(pool, group.members.length)].flatMap(byRole)) group.children.push(add(members));
  }
  for (const group of groups.toReversed()) measure(group);
  return { groups, groupOf: ({ index }) => byIndex[index] };
}
