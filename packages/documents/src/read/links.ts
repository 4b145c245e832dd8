/** Code, between backticks or tildes, and escaped characters. What looks like markup there is text. */
const LITERAL = /(?<![`\\])(`+)(?!`)(?:[^\n]|\n(?![ \t]*\n)){1,2000}?(?<!`)\1(?!`)|\\[^\n]/.source;
const FENCE = /^[ \t>]*(?:[-+*] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})(.*)$/;
const LABEL = /\[((?:\\.|[^\][\\]|\[[^\][]{0,500}\]){0,1000})\]/.source;
const TARGET =
  /\(\s?((?:<[^<>\n]{0,2000}>|(?:\\.|[^\s()\\]|\([^\s()]{0,200}\))*))(?:\s+(?:"[^"]{0,500}"|'[^']{0,500}'))?\s?\)/
    .source;
const DEFINITION = /^ {0,3}\[(?!\^)([^\]\n]{1,500})\]:[ \t]*\S+(?:[ \t]+["'(].*)?(?:\n|$)/gm;

/** Changes the stretches of Markdown that are outside fenced code. */
function outsideFences(markdown: string, change: (text: string) => string): string {
  const written: string[] = [];
  let lines: string[] = [];
  let fence: string | undefined;
  for (const line of markdown.split(/(?<=\n)/)) {
    const [, marks, rest] = FENCE.exec(line.trimEnd()) ?? [];
    if (fence === undefined && !marks) lines.push(line);
    else {
      written.push(lines.length > 0 ? change(lines.join("")) : "", line);
      lines = [];
      if (fence === undefined) fence = marks;
      else if (marks?.startsWith(fence) && !rest) fence = undefined;
    }
  }
  return written.join("") + change(lines.join(""));
}

/** Replaces what a pattern matches, except in code. `replace` gets the pattern's groups. */
export function replaceMarkup(
  markdown: string,
  pattern: string,
  replace: (...groups: string[]) => string | undefined,
): string {
  const either = new RegExp(`${LITERAL}|(${pattern})`, "g");
  return outsideFences(markdown, (text) =>
    text.replace(either, (whole, _ticks, markup, ...groups) => (markup && replace(...groups)) ?? whole),
  );
}

/** Leaves only the words of links that lead to a place in the same document. */
export const withoutInnerLinks = (markdown: string): string =>
  replaceMarkup(markdown, `${LABEL}${TARGET}`, (words, target) => (target?.startsWith("#") ? words : undefined));

/** Leaves only the words of links, and no images. */
export function withoutLinks(markdown: string): string {
  const defined = new Set<string>();
  let text = outsideFences(markdown, (prose) =>
    prose.replace(DEFINITION, (_, name: string) => {
      defined.add(name.toLowerCase());
      return "";
    }),
  );
  // Images go first, since a link may hold one.
  for (const mark of ["!", ""]) {
    text = replaceMarkup(text, `${mark}${LABEL}(?:${TARGET}|\\[([^\\][]{0,500})\\])?`, (words = "", target, name) => {
      if (target === undefined && !defined.has((name || words).toLowerCase())) return undefined;
      return mark ? "" : words;
    });
  }
  return replaceMarkup(text, "<(?:img\\s[^<>]*|a\\s[^<>]*|/a)>", () => "").trim();
}
