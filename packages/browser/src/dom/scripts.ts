// Source that runs in the page. It is text, since a bundler would add its own helpers to a function.
import { COMPOSED } from "./snapshot.ts";

/** `roots`: the document and all its open shadow roots. */
const ROOTS = `const roots = [document];
  for (const root of roots) for (const each of root.querySelectorAll("*")) if (each.shadowRoot) roots.push(each.shadowRoot);`;

/** Whether a selector matches; or `invalid`; or `deeper`, if it might match in a shadow root. */
export const matchOf = (selector: string): string => `(() => {
  try {
    const isFound = document.querySelector(${JSON.stringify(selector)}) !== null;
    if (isFound || document.readyState === "loading") return document.readyState !== "loading";
  } catch { return "invalid" }
  ${ROOTS}
  return roots.length > 1 && "deeper";
})()`;

/** A document.write after the load event puts readyState back for good. */
export const IS_LOADED = `document.readyState === "complete" || performance.getEntriesByType("navigation")[0]?.loadEventStart > 0`;

export const LOAD_LAZY_IMAGES = `{ ${ROOTS}
  for (const root of roots) for (const image of root.querySelectorAll("img[loading=lazy i]")) image.loading = "eager";
  ({ width: document.scrollingElement?.scrollWidth, height: document.scrollingElement?.scrollHeight }) }`;

/** How much the page holds, a hash of its text, and how often its lists have lost rows. */
export const CONTENT = `{ ${ROOTS}
  let [size, hash] = [0, 0];
  for (const root of roots) {
    const text = (root.documentElement ?? root).textContent;
    size += text.length + root.querySelectorAll("*").length;
    for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
  }
  ({ size, hash, turns: keeper.turns() }) }`;

/** The document's markup, with its open shadow roots, and with any rows that were taken away. */
export const markupUpTo = (maxLength: number): string => `(() => { ${ROOTS} ${COMPOSED}
  const composed = new Set();
  for (const root of roots.slice(1))
    for (let node of [root.host, ...root.querySelectorAll("slot, style")])
      for (; node && !composed.has(node); node = node.parentNode) composed.add(node);
  const all = (nodes) => nodes.map((node) => (composed.has(node) ? wrap(node, all(childrenOf(node))) : markupOf(node))).join("");
  return (globalThis.keeper?.markup() || all([...document.childNodes])).slice(0, ${maxLength});
})()`;
