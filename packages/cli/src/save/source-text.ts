import { types } from "node:util";

const WIDTH = 100;

/** Text that is written into the source as it is. */
export class Code {
  constructor(readonly text: string) {}
}

// Written bare, `__proto__` would set the object's prototype.
const keyOf = (key: string): string =>
  key === "__proto__" ? `["${key}"]` : /^[a-z_$][\w$]*$/i.test(key) ? key : JSON.stringify(key);

/** A value as a person would write it in TypeScript, without the keys that are `undefined`. */
export function sourceText(value: unknown, indent = ""): string {
  if (value instanceof Code) return value.text;
  if (types.isRegExp(value)) return String(value);
  if (typeof value === "number")
    return String(value).replace(/^\d{5,}$/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, "_"));
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => (isList ? "" : `${keyOf(key)}: `) + sourceText(member, inner));
  const line = isList ? `[${members.join(", ")}]` : `{ ${members.join(", ")} }`;
  if (indent !== "" && !line.includes("\n") && inner.length + line.length < WIDTH - 16) return line;
  const lines = members.map((member) => `${inner}${member},\n`).join("");
  return isList ? `[\n${lines}${indent}]` : `{\n${lines}${indent}}`;
}
