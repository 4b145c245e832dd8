import type { Node } from "../node.ts";
import type { Ending, Output } from "./output.ts";

/** CommonMark allows a list's number nine digits. */
const LARGEST_NUMBER = 999_999_999;
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

function integerIn(value = ""): number | undefined {
  const number = Number.parseInt(value, 10);
  return Number.isSafeInteger(number) ? number : undefined;
}

const letters = (number: number): string =>
  number > 0 ? letters(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26)) : "";

function roman(number: number): string {
  const [numeral, value] = ROMAN.find(([, value]) => value <= number) ?? [];
  return value ? numeral + roman(number - value) : "";
}

/** A number as a browser shows it in a list of that `type`. */
function numeral(number: number, type: string): string {
  if (!/^[ai]$/i.test(type) || number < 1 || number > 3999) return String(number);
  const lower = /a/i.test(type) ? letters(number) : roman(number);
  return /[AI]/.test(type) ? lower.toUpperCase() : lower;
}

export function openList(list: Node, out: Output): Ending {
  const outer = out.numbering;
  out.numbering = undefined;
  if (list.name === "ol") {
    const { reversed, start, type = "" } = list.attributes;
    const first = reversed === undefined ? 1 : list.elements.filter(({ name }) => name === "li").length;
    out.numbering = { next: integerIn(start) ?? first, step: reversed === undefined ? 1 : -1, type };
  }
  if (list.parent?.name !== "li") out.blocks.setApart();
  return () => {
    out.numbering = outer;
  };
}

export function openItem({ attributes }: Node, { numbering, blocks }: Output): Ending {
  if (numbering) {
    const number = integerIn(attributes.value) ?? numbering.next;
    numbering.next = number + numbering.step;
    const shown = numeral(number, numbering.type);
    // Markdown's lists only count up, in digits. Any other numeral is written as text, after a bullet.
    const isPlain = numbering.step > 0 && /^\d+$/.test(shown) && number <= LARGEST_NUMBER;
    blocks.open(isPlain ? { number } : { label: shown.replace(/\d$/, "$&\\").concat(".") });
  } else blocks.open({});
  return () => blocks.close();
}
