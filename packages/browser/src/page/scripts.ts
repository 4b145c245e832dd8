// Source that runs in the page. It is text, since a bundler would add its own helpers to a function.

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

/** How much the page holds, and a hash of its text. */
export const CONTENT = `{ ${ROOTS}
  let [size, hash] = [0, 0];
  for (const root of roots) {
    const text = (root.documentElement ?? root).textContent;
    size += text.length + root.querySelectorAll("*").length;
    for (let at = 0; at < text.length; at++) hash = (hash * 31 + text.charCodeAt(at)) | 0;
  }
  ({ size, hash }) }`;

/**
 * Scrolls the window and every scrolling box to where it now ends, a screen at a time, so that whatever loads on
 * coming into view does. It begins a little before the last end, since a tall footer hides the end of a list.
 */
export const SCROLL = `(async () => { ${ROOTS}
  const ends = (globalThis.ends ??= new WeakMap());
  const frame = () => new Promise((done) => { requestAnimationFrame(() => setTimeout(done)); setTimeout(done, 100) });
  const boxes = roots.flatMap((root) => [...root.querySelectorAll("*")])
    .filter((box) => box.scrollHeight > box.clientHeight && /auto|scroll/.test(getComputedStyle(box).overflowY));
  await Promise.all([...new Set([document.scrollingElement, ...boxes])].map(async (box) => {
    if (!box?.clientHeight) return;
    const end = box.scrollHeight - box.clientHeight;
    const start = Math.max(0, Math.min(ends.get(box) ?? 0, end) - 2 * box.clientHeight);
    const stride = Math.max(box.clientHeight, (end - start) / 50);
    ends.set(box, end);
    for (let top = start; top < end + stride; top += stride) {
      box.scrollTo({ top: Math.min(top, end + 1), behavior: "instant" });
      await frame();
    }
    // A list that does not fill the screen yet still waits to hear of a scroll.
    if (end <= 0) document.dispatchEvent(new Event("scroll", { bubbles: true }));
  }));
})()`;

/**
 * The document's markup. A shadow root's content becomes its host's, and a slot gives way to what fills it, so text
 * is in the order in which it is shown. Children that no slot takes come last. A root's styles would not stay its own.
 */
export const markupUpTo = (maxLength: number): string => `(() => { ${ROOTS}
  const composed = new Set();
  for (const root of roots.slice(1))
    for (let node of [root.host, ...root.querySelectorAll("slot, style")])
      for (; node && !composed.has(node); node = node.parentNode) composed.add(node);
  // A copy in a document that is not shown runs no constructor.
  const inert = composed.size > 0 && document.cloneNode(false);
  const all = (nodes) => [...nodes].map(markup).join("");
  function markup(node) {
    if (!composed.has(node)) return node.outerHTML ?? new XMLSerializer().serializeToString(node);
    const isInShadow = node.getRootNode() !== document;
    if (isInShadow && node.localName === "style") return "";
    if (isInShadow && node.assignedNodes) return all(node.assignedNodes().length ? node.assignedNodes() : node.childNodes);
    const children = [...(node.shadowRoot?.childNodes ?? []), ...[...node.childNodes].filter((child) => !child.assignedSlot)];
    const shell = inert.importNode(node, false);
    shell.append(" ");
    const tags = shell.outerHTML;
    const inside = tags.lastIndexOf(" </");
    return tags.slice(0, inside) + all(children) + tags.slice(inside + 1);
  }
  return all(document.childNodes).slice(0, ${maxLength});
})()`;
