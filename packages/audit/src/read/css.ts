const STRING = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?`;
const BARE = String.raw`[^\s"'()\\]*(?:\\(?:[\da-f]{1,6}\s?|[^])[^\s"'()\\]*)*`;
/** Comments and strings are matched so that what is in them is not. */
const TOKEN = new RegExp(
  String.raw`/\*[^]*?(?:\*/|$)|@([\w-]+)|[;{})]|image-set\(|type\([^()]*\)|(?<![\w-])url\(\s*(${STRING}|${BARE})\s*(\))?|(${STRING})`,
  "gi",
);

function unquote(token: string): string {
  return token
    .replace(/^(["'])(.*)\1$/s, "$2")
    .replace(/\\(?:([\da-f]{1,6})\s?|\r?\n|(.))/gis, (_, hex?: string, char = "") =>
      hex ? String.fromCodePoint(Math.min(Number.parseInt(hex, 16), 0x10ffff)) : char,
    );
}

/** What a stylesheet, or a style attribute, loads by `url()`, `image-set()` and `@import`. */
export function* cssReferences(css: string): Generator<{ value: string; kind: "stylesheet" | "asset"; text: string }> {
  /** The at-rule whose prelude this is. A URL in that of `@namespace` or `@supports` is never loaded. */
  let atRule = "";
  let inImageSet = false;
  for (const [token, keyword, url, closed, string] of css.matchAll(TOKEN)) {
    if (keyword) atRule = keyword.toLowerCase();
    else if (/^[;{}]/.test(token)) atRule = "";
    if (/^[;{})i]/i.test(token)) inImageSet = token.length > 1;
    const written = closed ? url : atRule === "import" || inImageSet ? string : undefined;
    if (written === undefined || (atRule && atRule !== "import")) continue;
    const value = unquote(written).trim();
    if (value && !value.startsWith("#")) yield { value, kind: atRule ? "stylesheet" : "asset", text: "" };
    if (atRule) atRule = "import conditions";
  }
}
