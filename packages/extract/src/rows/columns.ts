import type { Classes } from "./classes.ts";
import { groupBy } from "./groups.ts";
import { partNamer, uniqueKeys } from "./keys.ts";
import { type Box, isInside } from "./outline.ts";
import type { Part } from "./parts.ts";
import type { Run } from "./runs.ts";

export type Column = [key: string, parts: (Part | undefined)[]];

const USUAL_KEYS = ["title", "link", "image", "price", "regularPrice", "date"];
/** Past this, values share the column `other`, so that records with nothing in common cannot make a huge table. */
const MAX_COLUMNS = 60;
/** Classes that differ from one record's badge to the next. */
const COLOUR = /^(?:bg|border|ring|text)-(?!xs|sm|base|lg|xl)/;

/** Whether a part is a few words that stand before the next part, and share an element with it alone. */
function mayLabel({ box, text, label }: Part, next: Part | undefined): boolean {
  const { parent } = box;
  if (label || !next || next.label || !parent || !/^\D{2,30}$/.test(text) || box.links > 0) return false;
  const value = parent.children.length <= 4 && parent.children.find((child) => isInside(next.box, child));
  return Boolean(value && value !== box && box.size + value.size === parent.size);
}

/** Labels with no colon show by being the same in most records. One alone may be a value that they all share. */
export function withBareLabels(parts: Part[][]): Part[][] {
  const candidates = parts.map((all) => all.filter((part, at) => mayLabel(part, all[at + 1])));
  const repeated = [...groupBy(candidates.flat(), ({ text }) => text).values()].filter(
    (same) => same.length >= Math.max(2, parts.length * 0.8),
  );
  const styles = new Set(repeated.map(([first]) => first?.box.classes));
  if (repeated.length < 2 || styles.size > 1) return parts;
  const labels = new Set(candidates.flat().filter(({ box }) => styles.has(box.classes)));
  return parts.map((all) =>
    all.flatMap((part, at) => {
      const before = all[at - 1] as Part;
      return labels.has(part) ? [] : [labels.has(before) ? { ...part, label: before.text } : part];
    }),
  );
}

/** Values of one name are one value if they are lines of one element or a list, such as tags. */
function areOneValue(earlier: Box, later: Box): boolean {
  const itemOf = (box: Box) => (box.parent?.tag === "li" && box.parent.size === box.size ? box.parent : box);
  const [a, b] = [itemOf(earlier), itemOf(later)];
  return a === b || (a.parent === b.parent && a.tag === b.tag && a.classes === b.classes && /^(?:a|li|p)$/.test(a.tag));
}

/** Tells nameless values apart by their markup, so that one which only some records have does not shift the others. */
function slotOf({ tag, parent, classes, place }: Box, isShared: (classes: Classes) => boolean): string {
  const layout = classes.layout.filter((name) => !COLOUR.test(name));
  // Generated classes serve too, unless each record has its own.
  const look = layout.length === 0 && isShared(classes) ? [classes.words] : layout;
  return `text ${parent?.tag} ${tag} ${tag === "td" ? place : look.join(" ")}`;
}

function append(earlier: Part, { box, text }: Part): void {
  if (earlier.text !== text) earlier.text += /^(?:a|li)$/.test(box.tag) ? `, ${text}` : `\n${text}`;
}

/** Words such as "by" around a named value, which are the same in every record. */
function isFiller(parts: (Part | undefined)[]): boolean {
  const filled = parts.filter((part) => part !== undefined);
  const isAround = ({ box, label, text }: Part) =>
    !label &&
    text === filled[0]?.text &&
    text.length < 20 &&
    box.ownSize > 0 &&
    box.size - box.ownSize > 2 &&
    (text.includes("\n") || text.length < box.size);
  return parts.length > 1 && filled.every(isAround);
}

/** Sorts the records' parts into columns, by the names that their markup gives them. */
export function columnsOf(records: Run[], parts: Part[][]): Column[] {
  const nameOf = partNamer();
  const byClasses = groupBy(parts.flat(), ({ box }) => box.classes);
  const isShared = (classes: Classes) => (byClasses.get(classes)?.length ?? 0) > records.length / 2;
  const slots = new Map<string, { name: string; parts: (Part | undefined)[]; count: number }>();
  for (const [row, { head }] of records.entries()) {
    const seen = new Map<string, number>();
    let previous: { part: Part; box: Box; name: string } | undefined;
    for (const part of parts[row] as Part[]) {
      const name = nameOf(part, head);
      // A list goes on under the label of its first member.
      const goesOn =
        previous &&
        !part.label &&
        areOneValue(previous.box, part.box) &&
        (name === previous.name || part.box !== previous.box);
      if (previous && goesOn) {
        append(previous.part, part);
        continue;
      }
      const kind = name === "text" ? slotOf(part.box, isShared) : name;
      seen.set(kind, (seen.get(kind) ?? 0) + 1);
      const wanted = name === "text" ? `${kind} ${seen.get(kind)}` : name;
      const id = slots.has(wanted) || slots.size < MAX_COLUMNS ? wanted : "other";
      const slot = slots.get(id) ?? {
        name: id === wanted ? name : id,
        parts: new Array(records.length).fill(undefined),
        count: 0,
      };
      slots.set(id, slot);
      const earlier = slot.parts[row];
      if (earlier) append(earlier, part);
      else slot.count++;
      slot.parts[row] ??= part;
      previous = { part: slot.parts[row], box: part.box, name };
    }
  }
  const unique = uniqueKeys(USUAL_KEYS);
  // The commonest nameless values are numbered first, since another page may lack the rest.
  const rarityOf = ({ name, count }: { name: string; count: number }) => (name === "text" ? records.length - count : 0);
  return [...slots.values()]
    .filter((slot) => !isFiller(slot.parts))
    .sort((a, b) => rarityOf(a) - rarityOf(b))
    .map(({ name, parts }) => [unique(USUAL_KEYS.includes(name) ? `${name}Text` : name), parts]);
}
