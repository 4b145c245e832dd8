import { type CSSToken, TokenType, tokenizer } from "@csstools/css-tokenizer";
import { detach } from "../parse/source.ts";
import type { Located, Reference } from "./kinds.ts";

/** What must come before an address. Most inline CSS has none of these, and is not tokenized. */
const OPENING = /url\(|image-set\(|@import/gi;
const IMAGE_SET = /^(?:-webkit-)?image-set$/;

function lastOpening(css: string): number {
  let last = -1;
  for (OPENING.lastIndex = 0; OPENING.test(css); ) last = OPENING.lastIndex;
  return last;
}

/** The offsets of a string's or a bare URL's content, or nothing if the stylesheet ends inside it. */
function contentOf([type, written, start, last]: CSSToken): [start: number, end: number] | undefined {
  if (type === TokenType.String)
    return written.length > 1 && written.at(-1) === written[0] ? [start + 1, last] : undefined;
  if (!written.endsWith(")")) return undefined;
  const inside = written.slice(written.indexOf("(") + 1, -1);
  return [last - inside.trimStart().length, last - (inside.length - inside.trimEnd().length)];
}

function scan(css: string, until: number): Located[] {
  const found: Located[] = [];
  const tokens = tokenizer({ css });
  /** The at-rule whose prelude this is. A URL in that of `@namespace` or `@supports` is never loaded. */
  let atRule = "";
  const functions: string[] = [];
  while (!tokens.endOfFile()) {
    const token = tokens.nextToken();
    switch (token[0]) {
      case TokenType.AtKeyword:
        atRule = token[4].value.toLowerCase();
        break;
      case TokenType.Semicolon:
      case TokenType.OpenCurly:
      case TokenType.CloseCurly:
        if (token[2] >= until) return found;
        atRule = "";
        if (functions.length > 0) functions.length = 0;
        break;
      case TokenType.Function:
        functions.push(token[4].value.toLowerCase());
        break;
      case TokenType.OpenParen:
        functions.push("");
        break;
      case TokenType.CloseParen:
        functions.pop();
        break;
      case TokenType.String:
      case TokenType.URL: {
        const inside = functions.at(-1) ?? "";
        const isAddress = token[0] === TokenType.URL || inside === "url" || IMAGE_SET.test(inside);
        if (atRule ? atRule !== "import" : !isAddress) break;
        const value = detach(token[4].value.trim());
        const [start, end] = contentOf(token) ?? [];
        if (start !== undefined && end !== undefined && value && !value.startsWith("#"))
          found.push({ value, kind: atRule ? "stylesheet" : "asset", text: "", attribute: "style", start, end });
        if (atRule) atRule = "import conditions";
      }
    }
  }
  return found;
}

const REMEMBERED_CHARACTERS = 2 ** 21;
/** A site's pages repeat each other's inline CSS, so the answers for the last few megabytes of it are kept. */
const remembered = new Map<string, readonly Located[]>();
let rememberedCharacters = 0;

export function locateInCss(css: string): readonly Located[] {
  const until = lastOpening(css);
  if (until < 0) return [];
  if (css.length > REMEMBERED_CHARACTERS / 4) return scan(css, until);
  const known = remembered.get(css);
  if (known) return known;
  rememberedCharacters += css.length;
  if (rememberedCharacters > REMEMBERED_CHARACTERS) {
    remembered.clear();
    rememberedCharacters = css.length;
  }
  const found = scan(css, until);
  remembered.set(detach(css), found);
  return found;
}

/**
 * What a stylesheet, or a style attribute, loads by `url()`, `image-set()` and `@import`.
 *
 * ```ts
 * cssReferences("p { background: url(a.png) }"); // [{ value: "a.png", kind: "asset", text: "" }]
 * ```
 */
export function cssReferences(css: string): Reference[] {
  return locateInCss(css).map(({ value, kind, text }) => ({ value, kind, text }));
}
