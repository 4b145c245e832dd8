// Source that runs in the page: scrolling it, and keeping the rows that it takes away meanwhile. See scripts.ts.
import { MERGE } from "./merge.ts";
import { COMPOSED, SNAPSHOT } from "./snapshot.ts";

/** How long a virtual list gets to fill a blank part of its box. Some wait until scrolling has stopped. */
const FILL_MS = 400;
/** A sweep through a long page that is all there takes no more strides than this. */
const MAX_STRIDES = 50;

/**
 * `stride()` scrolls the window and every scrolling box a little further, so that whatever loads on coming into view
 * does. It never jumps over a blank, which a virtual list may fill. It gives `more`; `blank`, if it has waited for that
 * in vain; or `end`, and the next call then begins another sweep.
 */
const SCROLLING = `
  /** For each box: where its sweep is, where the last one ended, and from where it has proved to be empty. */
  const states = new WeakMap();
  let sweep = new Set();
  const frame = () => new Promise((done) => { requestAnimationFrame(() => setTimeout(done)); setTimeout(done, 100) });
  const change = (ms) => new Promise((done) => { onChange = () => setTimeout(done); setTimeout(done, ms) });

  /** Where content ends before the first blank below \`top\`, and the top of the last of it. */
  function edgeOf(spans, top, screen) {
    let [edge, last] = [top, top];
    for (const [from, to] of spans.sort((a, b) => a[0] - b[0])) {
      if (from - edge > screen * 0.75) return { edge, last, next: from };
      if (to > edge) [edge, last] = [to, from];
    }
    return { edge, last, next: Infinity };
  }

  function begin(box, state, screen, end) {
    // It begins a little before the last end, since a tall footer hides the end of a list.
    const top = Math.max(0, Math.min(state.end, end, box.scrollTop) - 2 * screen);
    const stride = Math.max(screen * 0.9, (end - top) / ${MAX_STRIDES});
    Object.assign(state, { top, stride, limit: end, trail: [top], rewoundAt: 0, since: undefined });
    // A list that does not fill the screen yet still waits to hear of a scroll.
    if (end <= 0) document.dispatchEvent(new Event("scroll", { bubbles: true }));
    box.scrollTo({ top, behavior: "instant" });
  }

  /** Gives what the box needs next: a \`frame\`, a blank's \`fill\`, its \`requests\`, or nothing once it is at its end. */
  function advance(box, spans, mayRewind) {
    const [screen, end] = [box.clientHeight, box.scrollHeight - box.clientHeight];
    const state = states.get(box) ?? states.set(box, { end: 0 }).get(box);
    const go = (top) => box.scrollTo({ top: (state.top = top) === end ? end + 1 : top, behavior: "instant" });
    if (sweep.size < sweep.add(box).size) return begin(box, state, screen, end), "frame";
    // Rows that waited for a response may have been passed before the request was heard of.
    if (mayRewind && tree.keeps && state.top > state.rewoundAt) {
      state.rewoundAt = state.top;
      return go(state.trail[0]), "frame";
    }
    const { edge, last, next } = edgeOf(spans, state.top, screen);
    if (edge > state.top && edge !== state.emptyFrom) state.emptyFrom = undefined;
    const mayFill = Math.min(next, box.scrollHeight) - edge > screen * 0.75 && state.emptyFrom === undefined;
    if (mayFill && edge < state.top + screen) {
      state.since ??= performance.now();
      if (performance.now() - state.since < ${FILL_MS}) return "fill";
      Object.assign(state, { emptyFrom: edge, since: undefined });
      return "requests";
    }
    Object.assign(state, { since: undefined, end: Math.min(end, state.limit), trail: [...state.trail.slice(-5), state.top] });
    if (state.top >= state.end) return undefined;
    const furthest = mayFill ? Math.max(last, edge - screen / 2, state.top + 1) : Infinity;
    go(Math.min(state.top + (tree.keeps && !mayFill ? screen * 0.9 : state.stride), furthest, state.end));
    if (!tree.keeps || !mayFill || edge >= state.top + screen) return "frame";
    // A virtual list need not wait for the next frame to hear of it.
    const isWindow = box === document.scrollingElement;
    (isWindow ? document : box).dispatchEvent(new Event("scroll", { bubbles: isWindow }));
    return "fill";
  }

  async function stride(mayRewind) {
    note();
    const needs = [...boxes].map(([box, spans]) => box?.clientHeight > 0 && advance(box, spans, mayRewind));
    if (needs.includes("requests")) return "blank";
    if (needs.includes("fill")) await (isChanged() || change(${FILL_MS} / 4));
    else if (needs.includes("frame")) await frame();
    else return (sweep = new Set()), "end";
    return "more";
  }`;

/** Defines `keeper`, unless the page has one. */
export const KEEPER = `globalThis.keeper ??= (() => { ${COMPOSED} ${SNAPSHOT} ${MERGE}
  /** \`base\` is the page before the latest click or stride, and \`tree\` is the page now. Both have what was lost. */
  let base, tree, boxes, clicked, onChange;
  let isStale = true;
  const observer = new MutationObserver(() => { isStale = true; onChange?.() });
  const isChanged = () => (isStale ||= observer.takeRecords().length > 0);

  /** What a click shows on its way, such as placeholders, is compared with \`base\` and then forgotten. */
  function peek() {
    if (!isChanged()) return tree;
    isStale = false;
    const roots = [document];
    for (const root of roots) {
      observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
      for (const each of root.querySelectorAll("*")) if (each.shadowRoot) roots.push(each.shadowRoot);
    }
    const now = snapshot(document.documentElement, (boxes = new Map()));
    return (tree = base ? merge(base, now, clicked) : now);
  }

  function note() {
    base = peek();
    clicked = undefined;
  }

  addEventListener("click", (event) => { note(); clicked = new Set(event.composedPath()) }, true);
  ${SCROLLING}
  note();
  return {
    stride,
    turns: () => peek().turns ?? 0,
    markup: () => peek().keeps && [...document.childNodes].map((node) => (node === tree.node ? serialise(tree) : markupOf(node))).join(""),
  };
})(); undefined`;
