import { randomUUID } from "node:crypto";
import { Recent } from "./recent.ts";

const ROOM_CHARS = 30_000_000;
/** Kept free in each part for the line that tells how to go on. */
const FOOTER_CHARS = 200;

/** Where a part ends: at a blank line, a line's end or a space, if there is one in its second half. */
function endOfPart(text: string, start: number, room: number): number {
  const part = text.slice(start, start + room);
  for (const gap of ["\n\n", "\n", " "]) {
    const at = part.lastIndexOf(gap);
    if (at > room / 2) return start + at + gap.length;
  }
  return start + room - Number(/[\ud800-\udbff]$/.test(part));
}

/** Gives long answers in parts, and keeps them so that a later part needs no fetch. */
export class Parts {
  readonly #answers = new Recent<string>(ROOM_CHARS);

  /** An answer's first part, then a line with the cursor of the next if there is one. */
  first(text: string, maxChars: number): string[] {
    if (text.length <= maxChars) return [text];
    const id = randomUUID().slice(0, 8);
    this.#answers.set(id, text, text.length);
    return this.next(`${id}:0`, maxChars);
  }

  next(cursor: string, maxChars: number): string[] {
    const [, id = "", offset] = /^(\w+):(\d+)$/.exec(cursor) ?? [];
    const [text, start] = [this.#answers.get(id), Number(offset)];
    if (text === undefined || start >= text.length)
      throw new Error("That cursor is unknown, or its answer is no longer kept. Call again without it.");
    if (text.length - start <= maxChars) return [text.slice(start)];
    const end = endOfPart(text, start, maxChars - FOOTER_CHARS);
    const footer = `[${text.length - end} of ${text.length} characters are left. For the next part, repeat this call with "cursor": "${id}:${end}". Nothing is fetched again.]`;
    return [text.slice(start, end), footer];
  }
}
