// Source that runs in the page: a copy of its tree that later changes do not reach. See scripts.ts.

/**
 * `childrenOf` and `wrap` give a page's composed tree. A shadow root's content becomes its host's, and a slot gives way to
 * what fills it, so text is in the order in which it is shown. Children that no slot takes come last. A root's styles
 * would not stay its own.
 */
export const COMPOSED = `
  // A copy in a document that is not shown runs no constructor, and loads nothing.
  const inert = document.cloneNode(false);
  const shownAs = (node) => {
    if (node.nodeType !== 1 || node.getRootNode() === document) return [node];
    if (node.localName === "style") return [];
    if (!node.assignedNodes) return [node];
    return [...(node.assignedNodes().length ? node.assignedNodes() : node.childNodes)].flatMap(shownAs);
  };
  const childrenOf = (node) =>
    [...(node.shadowRoot?.childNodes ?? []), ...[...node.childNodes].filter((child) => !child.assignedSlot)].flatMap(shownAs);
  const markupOf = (node) => node.outerHTML ?? new XMLSerializer().serializeToString(node);
  function wrap(element, inner) {
    const shell = inert.importNode(element, false);
    shell.append(" ");
    const tags = shell.outerHTML;
    const inside = tags.lastIndexOf(" </");
    return inside < 0 ? tags : tags.slice(0, inside) + inner + tags.slice(inside + 1);
  }`;

/**
 * `snapshot(element)` gives a part, with:
 * - `node`, the live element; `copy`, its tag as it was; `kids`, its parts and the markup of its text
 * - `key`, what it says: its text and the addresses of its links and images
 * - `kind`, which rows of one list share: its tag and first class, and the tag of its first child
 * - `top`, `left`, `width` and `height`, within the content of the box that scrolls it
 *
 * `boxes` gets, for each scrolling box, the spans of its height that have content.
 */
export const SNAPSHOT = `
  const OPAQUE = /^(?:head|script|style|template|noscript|svg|iframe|textarea|select)$/;
  const PLACEHOLDER = /^(?:loading|please wait)?[\\s.…]*$/i;
  const scrolls = (box) => box.scrollHeight > box.clientHeight && /auto|scroll/.test(getComputedStyle(box).overflowY);

  function snapshot(node, boxes, frame) {
    if (!frame) boxes.set(document.scrollingElement, (frame = { top: -scrollY, left: -scrollX, spans: [] }).spans);
    if (OPAQUE.test(node.localName)) return { node, key: "", kind: node.localName };
    const { top, left, width, height } = node.getBoundingClientRect();
    const part = { node, copy: inert.importNode(node, false), kids: [], hasText: false };
    Object.assign(part, { top: top - frame.top, left: left - frame.left, width, height });
    let inner = frame;
    if (node !== document.scrollingElement && scrolls(node))
      boxes.set(node, (inner = { top: top - node.scrollTop, left: left - node.scrollLeft, spans: [] }).spans);
    const address = node.getAttribute("href") ?? node.getAttribute("src");
    const said = address && !address.startsWith("data:") ? [address] : [];
    let firstTag = "";
    for (const child of childrenOf(node)) {
      const kid = child.nodeType === 1 ? snapshot(child, boxes, inner) : markupOf(child);
      const text = child.nodeType === 3 ? child.data.trim() : "";
      part.kids.push(kid);
      part.hasText ||= text !== "";
      firstTag ||= child.localName ?? "";
      if (kid.key || !PLACEHOLDER.test(text)) said.push(kid.key || text);
    }
    part.key = said.join("\\n");
    part.kind = [node.localName, node.classList[0]?.replace(/\\d+|odd|even|active|selected|first|last/gi, ""), firstTag].join(" ");
    if (height > 0 && part.key && (part.hasText || !firstTag)) frame.spans.push([part.top, part.top + height]);
    return part;
  }

  function serialise(part) {
    if (!part.kids) return part.node ? markupOf(part.node) : part;
    return wrap(part.copy, [...(part.all ?? part.kids), ...(part.extra ?? [])].map(serialise).join(""));
  }`;
