import type { Element } from "domhandler";
import type { Control } from "./controls.ts";

const [DAY, TIME] = [String.raw`\d{4,}-\d\d-\d\d`, String.raw`\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?`];
/** What a valid value looks like, by input type. A browser sends an empty string for any other, such as "dd.mm.yyyy". */
const MOMENTS = new Map([
  ["date", new RegExp(`^${DAY}$`)],
  ["time", new RegExp(`^${TIME}$`)],
  ["datetime-local", new RegExp(`^${DAY}[T ]${TIME}$`)],
  ["month", /^\d{4,}-\d\d$/],
  ["week", /^\d{4,}-W\d\d$/],
]);

const numberIn = (text = ""): number | undefined =>
  /^-?(?:\d+|\d*\.\d+)(?:e[+-]?\d+)?$/i.test(text) ? Number(text) : undefined;

function rangeValue({ attribs }: Element): string {
  const min = numberIn(attribs.min) ?? 0;
  const max = Math.max(min, numberIn(attribs.max) ?? 100);
  const given = numberIn(attribs.value);
  const value = Math.min(max, Math.max(min, given ?? (min + max) / 2));
  if (attribs.step === "any") return String(value);
  const step = Math.max(numberIn(attribs.step) ?? 0, 0) || 1;
  const base = numberIn(attribs.min) ?? given ?? 0;
  const nearest = base + Math.round((value - base) / step) * step;
  return String(Number((nearest > max ? nearest - step : nearest).toPrecision(15)));
}

/** An input's value, cleaned as its type asks. */
export function inputValue({ element, type }: Control): string {
  const { value = "" } = element.attribs;
  if (type === "hidden") return value;
  if (type === "range") return rangeValue(element);
  if (type === "number") return numberIn(value) === undefined ? "" : value;
  if (MOMENTS.get(type)?.test(value) === false) return "";
  if (type === "color") return /^#[\da-f]{6}$/i.test(value) ? value.toLowerCase() : "#000000";
  const line = value.replace(/[\r\n]/g, "");
  return type === "email" || type === "url" ? line.trim() : line;
}
