import { isThing, type Thing } from "../page/things.ts";

const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?`;
const STRING_OR_BRACE = new RegExp(`${STRING}|[{}]`, "g");
/** What JavaScript allows in an object and JSON does not: other quotes, bare keys, `undefined` and a last comma. */
const NOT_JSON = new RegExp(String.raw`${STRING}|[\w$]+(?:\s*:)?|,\s*(?=[}\]])`, "g");
const NAME_KEY = /(?:name|title)["']?\s?:\s?["'][^"]*$/i;
/** These bound the work on any page. */
const LONGEST_OBJECT = 200_000;
const MOST_OBJECTS = 6;

function asJson(token: string): string {
  if (token.startsWith("'"))
    return `"${token.slice(1, -1).replace(/\\.|"/g, (found) => ({ "\\'": "'", '"': '\\"' })[found] ?? found)}"`;
  if (token.startsWith('"')) return token;
  if (token.endsWith(":")) return `"${token.slice(0, -1).trim()}":`;
  return token.startsWith(",") ? "" : token === "undefined" ? "null" : token;
}

/** The object literal around a place in a script. Nothing is run. */
function objectAround(script: string, place: number): unknown {
  let start = place;
  for (let depth = 1; depth > 0; ) {
    if (--start < 0 || place - start > LONGEST_OBJECT) return undefined;
    depth += script[start] === "}" ? 1 : script[start] === "{" ? -1 : 0;
  }
  const rest = script.slice(start, start + LONGEST_OBJECT);
  let depth = 0;
  for (const { 0: token, index } of rest.matchAll(STRING_OR_BRACE)) {
    depth += token === "{" ? 1 : token === "}" ? -1 : 0;
    if (depth > 0) continue;
    for (const mend of [String, (literal: string) => literal.replace(NOT_JSON, asJson)]) {
      try {
        return JSON.parse(mend(rest.slice(0, index + 1)));
      } catch {}
    }
    break;
  }
  return undefined;
}

/**
 * The objects in scripts whose name or title may be this one. Parsing only these is far cheaper than parsing a shop's
 * whole state, which can run to megabytes.
 */
export function objectsNaming(scripts: string[], name: string): Thing[] {
  // Scripts escape quotes and slashes, and may escape all that is not ASCII.
  const [plain = ""] = name
    .slice(0, 100)
    .split(/["'’&<>/\\]/)
    .sort((a, b) => b.length - a.length);
  const escaped = plain.replace(/[^ -~]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);
  const objects: unknown[] = [];
  for (const needle of plain.length < 2 ? [] : new Set([plain, escaped])) {
    for (const script of scripts) {
      for (
        let at = script.indexOf(needle), tries = 0;
        at >= 0 && tries < 50;
        at = script.indexOf(needle, at + 1), tries++
      ) {
        if (objects.length < MOST_OBJECTS && NAME_KEY.test(script.slice(Math.max(0, at - 100), at)))
          objects.push(objectAround(script, at));
      }
    }
  }
  return objects.filter(isThing);
}
