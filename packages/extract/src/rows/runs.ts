import type { ChildNode } from "domhandler";
import { type Group, groupBy, isProse } from "./groups.ts";
import { type Box, isHeading, isLink } from "./outline.ts";

/** One record: an element, and any siblings after it that belong to it. */
export interface Run {
  head: Box;
  tail: Box[];
  /** Where the record ends, if it has text or elements after its head. */
  end?: ChildNode;
}

const MAX_TAIL = 12;

function endsRun(box: Box, head: Box): boolean {
  return box.tag === "hr" || (isHeading(box) && (!isHeading(head) || box.tag <= head.tag));
}

/** Text that stands loose after each link of a list, up to the next element that is no line break. */
function looseRuns({ members }: Group): { runs: Run[]; width: number; size: number } | undefined {
  let [followed, size] = [0, 0];
  const runs = members.map((head): Run => {
    let [end, length] = [undefined as ChildNode | undefined, 0];
    for (let node = head.element.next; node && (!("name" in node) || node.name === "br"); node = node.next) {
      if (node.type === "text") length += node.data.trim().length;
      end = node;
    }
    const breaks = end && ("name" in end || /\n\s*$/.test("data" in end ? end.data : ""));
    if (length > 10 && breaks) [followed, size] = [followed + 1, size + length];
    return { head, tail: [], end };
  });
  return followed >= members.length * 0.8 ? { runs, width: 1.5, size } : undefined;
}

/**
 * Finds records that have no element of their own, such as a heading and the paragraphs after it, or a `<dt>` and its
 * `<dd>`. Gives them with the width and the size that their tails add.
 */
export function runsOf(
  group: Group,
  groupOf: (box: Box) => Group | undefined,
): { runs: Run[]; width: number; size: number } | undefined {
  const { members } = group;
  if (members.length < 3 || members.length < group.parents * 2) return undefined;
  const first = members[0] as Box;
  if (isLink(first) && first.parent?.ownSize) return looseRuns(group);
  if (members.filter(isProse).length > members.length / 3) return undefined;
  const tails = members.map((head) => {
    const after = head.parent?.children.slice(head.place + 1, head.place + 1 + MAX_TAIL) ?? [];
    const end = after.findIndex((box) => groupOf(box) === group || endsRun(box, head));
    return (end < 0 ? after : after.slice(0, end)).filter((box) => groupOf(box) && !box.hidden);
  });
  const uses = tails.flatMap((tail) => [...groupBy(tail, groupOf)]);
  const parts = new Set<Group | undefined>();
  let [width, size] = [0, 0];
  for (const [part, used] of groupBy(uses, ([part]) => part as Group)) {
    if (used.length < members.length * 0.7) continue;
    const count = used.reduce((sum, [, boxes]) => sum + boxes.length, 0);
    // A heading over several wide records starts a section of the list.
    if (count > used.length * 1.3 && part.width >= 2.5) return undefined;
    parts.add(part);
    width += (part.width * used.length) / members.length;
    size += (part.regularSize * count) / part.members.length;
  }
  // If the first member has a part before it that the last lacks after it, that part is what starts each record.
  const before = first.parent?.children.slice(Math.max(0, first.place - 2), first.place).map(groupOf) ?? [];
  const lastParts = new Set(tails.at(-1)?.map(groupOf));
  if (parts.size === 0 || before.some((part) => parts.has(part) && !lastParts.has(part))) return undefined;
  const runs = members.map((head, at) => {
    const tail = (tails[at] as Box[]).filter((box) => parts.has(groupOf(box)));
    return { head, tail };
  });
  return { runs, width, size };
}
