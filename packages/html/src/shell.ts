import { isHtml, type Source } from "./parse/source.ts";

/** Elements that say nothing of a page's own content. The end of each is searched for, rather than parsed. */
const PASSED_OVER = new Map(
  "script style template noscript svg title nav header footer aside"
    .split(" ")
    .map((name) => [name, new RegExp(`</${name}(?=[\\s>])`, "gi")]),
);
const TAG = /<(?:!--|\/?([a-z][^\s/>]*)|[!?])/gi;
const SCRIPT = /<script(?=[\s>])(?![^<>]*\stype\s*=\s*["']?[\w/+.-]*(?:json|template|html|plain))/i;
/** A script that only holds data builds nothing. One from a file may. */
const BUILDS =
  /<script\s[^<>]{0,500}\bsrc\s*=|\b(?:document|location|fetch|import)\b|\.(?:innerHTML|innerText|textContent|append|insertAdjacent|render|mount)/i;
/** The empty element that an app is mounted in, by the names that frameworks' starter pages give it. */
const MOUNT =
  /<(?:(?:div|main|section)\s(?:[^<>]{0,200}\s)?id\s*=\s*["']?(?:root|app|__next|__nuxt|___gatsby|svelte|q-app)(?![\w-])|app-root)[^<>]*>\s*<\//i;
/** What a page says until its scripts have run, and what is no text at all. An ellipsis is read as its bytes. */
const FILLER = /\b(?:loading|please wait)\b|&\w+;|\xE2\x80\xA6|\xEF\xBB\xBF|[\s.…]/gi;
/** An empty mount point beside more text than this is a widget's. */
const MAX_TEXT_BESIDE_MOUNT = 200;

/** Counts the text outside menus and the like, and stops once it is past `enough`. */
function ownTextLength(markup: string, enough: number): number {
  let length = 0;
  for (let at = 0; at < markup.length && length <= enough; ) {
    TAG.lastIndex = at;
    const tag = TAG.exec(markup);
    length += markup.slice(at, tag?.index).replace(FILLER, "").length;
    if (!tag) break;
    const endTag = tag[0][1] === "/" ? undefined : PASSED_OVER.get(tag[1]?.toLowerCase() ?? "");
    if (endTag) endTag.lastIndex = tag.index;
    const last = endTag ? (endTag.exec(markup)?.index ?? markup.length) : tag.index;
    at = markup.indexOf(tag[0] === "<!--" ? "-->" : ">", last) + 1 || markup.length;
    if (tag[0] === "<!--") at += 2;
  }
  return length;
}

/**
 * Whether a page looks like the empty shell of an app: it has a script, and no content until that has run. Menus,
 * headers and footers are not content. It parses nothing, so it can be asked of every page.
 *
 * ```ts
 * isShell({ body: '<div id="root"></div><script src="/app.js"></script>' }); // true
 * isShell(page, { maxText: 200 }); // also a page with up to 200 bytes of text. Default: 0.
 * ```
 */
export function isShell(source: Source, { maxText = 0 }: { maxText?: number } = {}): boolean {
  if (!isHtml(source)) return false;
  const { body } = source;
  // Tags are ASCII, and the text is only measured.
  const markup =
    typeof body === "string" ? body : Buffer.from(body.buffer, body.byteOffset, body.length).toString("latin1");
  const enough = Math.max(maxText, MAX_TEXT_BESIDE_MOUNT);
  const length = ownTextLength(markup, enough);
  return length <= enough && (length <= maxText || MOUNT.test(markup)) && SCRIPT.test(markup) && BUILDS.test(markup);
}
