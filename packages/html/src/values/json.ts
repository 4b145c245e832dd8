import lazy from "#lazy";
import { isObject } from "../extract/things.ts";

/** Strings, comments and brackets: all that must be told apart to find where a JavaScript literal ends. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*(?:\\.[^'\\]*)*'?|\/\/[^\n]*|\/\*.*?(?:\*\/|$)|[[\]{}]/gs;

function endOfLiteral(script: string, start: number): number | undefined {
  let depth = 0;
  TOKEN.lastIndex = start;
  for (let token = TOKEN.exec(script)?.[0]; token !== undefined; token = TOKEN.exec(script)?.[0]) {
    if (token === "{" || token === "[") depth++;
    else if (token === "}" || token === "]") depth--;
    if (depth === 0) return TOKEN.lastIndex;
  }
  return undefined;
}

function attempt(read: () => unknown): unknown {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Puts quotes around each integer that a JavaScript number cannot hold, such as a long id. */
function quoteLongIntegers(json: string): string {
  if (!/[:,[\s-]\d{16}|^\d{16}/.test(json)) return json;
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*/gs, (token) =>
    /^-?[1-9]\d{15,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
}

/** The value of some JSON, or `undefined` if it is not JSON. An integer past 2^53 keeps its digits, as a string. */
export const parseJson = (json: string): unknown => attempt(() => JSON.parse(quoteLongIntegers(json)));
/** Also takes JavaScript's bare keys, single quotes, comments and `undefined`. */
const parseLiteral = (literal: string): unknown =>
  parseJson(literal) ?? attempt(() => parseJson(lazy.jsonrepair().jsonrepair(literal)));

/** The text in a JavaScript string, whose escapes are more than JSON's. */
function unquote(literal: string): string {
  const inner = literal
    .slice(1, -1)
    .replace(/\\x|\\.|"/gs, (found) => ({ "\\x": "\\u00", "\\'": "'", '"': '\\"' })[found] ?? found);
  return String(parseJson(`"${inner}"`));
}

/**
 * The JSON that a text is or, if it is a script, each object or array that it assigns or passes to a function, as in
 * `window.state = {…}` and `JSON.parse("…")`. Nothing is run.
 */
export function* jsonIn(text: string): Generator<unknown> {
  const whole = parseJson(text);
  if (whole !== undefined) return yield whole;
  const starts = /(?:^|<!--|[=,]|(?<!\))\()\s*(?=[[{])|(JSON\.parse\(\s*)(?=["'])/g;
  for (let found = starts.exec(text); found; found = starts.exec(text)) {
    const end = endOfLiteral(text, starts.lastIndex);
    if (end === undefined) return;
    const literal = text.slice(starts.lastIndex, end);
    const value = found[1] ? parseJson(unquote(literal)) : parseLiteral(literal);
    if (value !== undefined) yield value;
    starts.lastIndex = end;
  }
}

const STEP = /(?:^|\.)([^.[\]]+)|\.?\[(?:(\d+)|\*?|"([^"]*)"|'([^']*)')\]/y;

/** Splits `a.b[0]["c.d"]` into its keys. A leading `$` and `[*]`, as in JSONPath, are allowed and ignored. */
export function parsePath(written: string): string[] {
  const path = written
    .trim()
    .replace(/^(["'])(.*)\1$/, "$2")
    .replace(/^\$(?=[.[]|$)/, "");
  const keys: string[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < path.length; ) {
    const step = STEP.exec(path);
    if (!step) throw new SyntaxError(`"${written}" is not a path such as props.items[0].name`);
    const key = step[1] ?? step[2] ?? step[3] ?? step[4];
    if (key !== undefined) keys.push(key);
  }
  return keys;
}

/** Every value that a path leads to. It passes through arrays, unless its next key is a place in one. */
export function follow(
  root: unknown,
  keys: string[],
  expand: (value: unknown) => unknown = (value) => value,
): unknown[] {
  let values = [root];
  for (const key of keys) {
    const isPlace = /^\d+$/.test(key);
    values = (isPlace ? values : values.flat(Infinity)).map(expand).flatMap((value) => {
      if (isObject(value) && Object.hasOwn(value, key)) return [value[key]];
      // Structured data leaves the array out when it has one member.
      if (key === "0" && !Array.isArray(value)) return [value];
      return key === "*" && isObject(value) ? Object.values(value) : [];
    });
  }
  return values
    .flat()
    .filter((value) => value !== null)
    .map(expand);
}
