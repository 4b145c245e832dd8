import type { Node } from "../node.ts";
import { BLOCKS } from "../tags.ts";
import { findNear, walk } from "../walk.ts";
import { fenceFor, replaceInPieces } from "./escape.ts";
import { isScript, scriptSigns } from "./script.ts";

const LINE_CLASS = /(?:^|\s)(?:(?:code|token|cm|ec)-)?line(?:\s|$)/;
const LANGUAGE_CLASS =
  /(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|(?:sourceCode|hljs)\s+(?!language-)|src-)([\w+#.-]+)/;
/** Some highlighters give the language as a class by itself, where only a known one can be told from a style. */
const BARE_LANGUAGE =
  /(?:^|\s)(bash|c|cpp|csharp|css|diff|go|html|java|javascript|js|json|kotlin|mermaid|php|python|ruby|rust|sh|shell|sql|swift|ts|typescript|xml|yaml)(?:\s|$)/;
const NO_LANGUAGE = /^(?:none|default|undefined|null|nohighlight|wrap|wrapper|container|lines?|block|code)$/;
/** Sphinx puts the language seven elements above the code, when there are line numbers. */
const FARTHEST_WRAPPER = 8;
/** A wrapper may also hold a title or a file's name. */
const LONGEST_TITLE = 100;

function namedBy(node: Node): string | undefined {
  const { attributes, name } = node;
  const own = name === "pre" && attributes.lang !== "en" ? attributes.lang : undefined;
  const byClass = (LANGUAGE_CLASS.exec(node.classes) ?? BARE_LANGUAGE.exec(node.classes))?.[1];
  const language = attributes["data-language"] ?? attributes["data-lang"] ?? byClass ?? own;
  return language && /^[\w+#.-]{1,30}$/.test(language) && !NO_LANGUAGE.test(language) ? language : undefined;
}

export function languageOf(block: Node): string {
  const code = findNear(block, ({ name }) => name === "code");
  let language = (code && namedBy(code)) ?? namedBy(block);
  let wrapper = block.parent;
  for (let level = 0; level < FARTHEST_WRAPPER && wrapper && !language; level++, wrapper = wrapper.parent) {
    // On the page's own frame, `lang-en` is a human language.
    if (/^(?:body|html|main|article)$/.test(wrapper.name) || wrapper.length > block.length + LONGEST_TITLE) break;
    language = namedBy(wrapper);
  }
  return language?.toLowerCase() ?? "";
}

const isLine = (node: Node): boolean => (BLOCKS.has(node.name) && node.name !== "td") || LINE_CLASS.test(node.classes);

/** Highlighters end a line with a newline, a `<br>`, the end of an element, or several of these at once. */
function linesOf(block: Node): string {
  const pieces: string[] = [];
  const closings = new Map<Node, string>();
  // A line's element has ended, but no newline has come yet.
  let breakPending = false;
  let atLineStart = true;
  let lineStartedAt = -1;
  const add = (text: string) => {
    if (breakPending && !text.startsWith("\n")) pieces.push("\n");
    pieces.push(text);
    breakPending = false;
    atLineStart = text.endsWith("\n");
  };
  walk(block, {
    enter(node) {
      if (node.name === "br") add("\n");
      else if (isScript(node) && node.linked === 0) {
        const [opening, closing] = scriptSigns(node, pieces.at(-1)?.slice(-2) ?? "") ?? [];
        if (opening) add(opening);
        if (closing) closings.set(node, closing);
      } else if (node !== block && isLine(node)) {
        if (breakPending || (!atLineStart && BLOCKS.has(node.name))) add("\n");
        lineStartedAt = pieces.length;
      }
      return true;
    },
    text(text, { name }) {
      // Between the rows and cells of a table, white space is only the markup's own.
      if (name !== "tr" && name !== "tbody" && name !== "table") add(text);
    },
    leave(node) {
      if (closings.has(node)) add(closings.get(node) as string);
      if (node !== block && isLine(node)) breakPending = !atLineStart || lineStartedAt === pieces.length;
    },
  });
  return pieces.join("");
}

/** The code in a `<pre>`, without blank lines around it. */
export function codeIn(block: Node): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal would obey them
  const lines = replaceInPieces(linesOf(block), /[\0-\x08\x0b\x0d-\x1f\x7f-\x9f]/g, "").trimEnd();
  // Editors indent with no-break spaces, which no compiler takes for spaces.
  return replaceInPieces(lines.slice(lines.lastIndexOf("\n", lines.search(/\S/)) + 1), /\xa0/g, " ");
}

/** A fenced code block, or nothing if there is no code. */
export function codeBlock(code: string, language: string): string {
  const fence = fenceFor(code, 3);
  return code && `${fence}${language}\n${code}\n${fence}`;
}
