import { InvalidArgumentError } from "commander";
import { messageOf } from "../usage-error.ts";

function refuse(advice: string): never {
  throw new InvalidArgumentError(advice);
}

/** Makes a flag repeatable. */
export const many =
  <T>(parse: (text: string) => T) =>
  (text: string, earlier: T[] = []): T[] => [...earlier, parse(text)];

export const text = (value: string): string => value;

export const atLeast =
  (least: number) =>
  (value: string): number => {
    const number = /^\d+(?:[,_]\d{3})*$/.test(value.trim()) ? Number(value.replace(/[,_]/g, "")) : -1;
    return number >= least ? number : refuse(`Give a whole number, ${least} or more.`);
  };

export function fraction(value: string): number {
  const number = quantity(value, { "": 1, "%": 0.01 });
  return number <= 1 ? number : refuse("Give a fraction from 0 to 1, or a percentage such as 20%.");
}

function quantity(value: string, units: Record<string, number>): number {
  const [, amount, unit = ""] = /^(\d+\.?\d*|\.\d+) ?([a-z%]*)$/.exec(value.trim().toLowerCase()) ?? [];
  return Number(amount) * Number(units[unit]);
}

/** In milliseconds. */
export function duration(value: string): number {
  const ms =
    value === "0" ? 0 : quantity(value, { ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000, d: 86_400_000 });
  return ms >= 0 ? ms : refuse("A duration needs its unit: 200ms, 30s, 5m, 2h or 7d.");
}

/** In bytes. */
export function size(value: string): number {
  const bytes = quantity(value, { "": 1, b: 1, kb: 1e3, mb: 1e6, gb: 1e9, kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 });
  return bytes >= 1 ? Math.floor(bytes) : refuse("Give a size such as 500kB or 64MiB.");
}

export function pattern(value: string): RegExp {
  try {
    return new RegExp(value);
  } catch (error) {
    return refuse(`${messageOf(error)}.`);
  }
}

export function header(value: string): [name: string, value: string] {
  const [, name, content] = /^\s*([^\s:]+)\s*:\s*(.*?)\s*$/s.exec(value) ?? [];
  return name && content !== undefined ? [name, content] : refuse('Write it as "Name: value".');
}

export type NamedField = [name: string, field: { selector: string; all: boolean }];

export function fields(value: string, earlier: NamedField[] = []): NamedField[] {
  const added = field(value);
  const taken = ["url", ...earlier.map(([name]) => name)];
  return taken.includes(added[0])
    ? refuse(`An item already has "${added[0]}". Give the field another name.`)
    : [...earlier, added];
}

function field(value: string): NamedField {
  const [, name, all, selector] = /^\s*([^=[\]]+?)\s*(\[\])?\s*=\s*(\S.*)$/s.exec(value) ?? [];
  return name && selector
    ? [name, { selector, all: Boolean(all) }]
    : refuse("Write it as NAME=SELECTOR or NAME[]=SELECTOR.");
}

/** Merges settings from flags over a spider's own. Returns `undefined` if neither has any. */
export function over<Settings extends object>(
  own: Settings | boolean | undefined,
  flags: Settings,
): Settings | undefined {
  const given = Object.entries(flags).filter(([, value]) => value !== undefined);
  const all = [...Object.entries(typeof own === "object" ? own : {}), ...given];
  return all.length > 0 ? (Object.fromEntries(all) as Settings) : undefined;
}
