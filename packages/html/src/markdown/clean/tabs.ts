import type { Node } from "../node.ts";
import { findNear, textIn, walk } from "../walk.ts";

const TAB_STRIP = /(?:^|[\s_-])(?:tabs|tablist|tabbed-labels|tab-?(?:nav|bar|buttons|headers?))(?:$|[\s_-])/i;
const LONGEST_LABEL = 80;

const leavesPage = ({ attributes: { href } }: Node): boolean => href !== undefined && !/^(?:#|javascript:)/.test(href);

/** The labels that an element holds, if it is a row of tabs. */
export function labelsIn(strip: Node): Node[] | undefined {
  if (strip.children.length < 2 || strip.prose > 0) return undefined;
  if (strip.attributes.role !== "tablist" && !TAB_STRIP.test(strip.classes)) return undefined;
  const labels = strip.elements.filter(({ length }) => length > 0);
  const isLabel = (label: Node) =>
    label.length <= LONGEST_LABEL && !findNear(label, (inner) => leavesPage(inner) || inner.name === "pre");
  // A wrapper of the labels and their short panels may have the same class as the row itself.
  const areAlike = labels.every(({ name, attributes }) => name === labels[0]?.name && attributes.role !== "tablist");
  return labels.length > 1 && areAlike && labels.every(isLabel) ? labels : undefined;
}

/** The panels follow their labels, either directly or in a wrapper. */
function panelsAmong(following: Node[], count: number): Node[] | undefined {
  const [first] = following;
  if (!first) return undefined;
  const wrapped = first.attributes.role === "tabpanel" ? [] : first.elements;
  const isPanel = (node: Node) => node.attributes.role === "tabpanel" || /tab|pane/i.test(node.classes);
  const fit = (nodes: Node[]) => nodes.length === count && nodes.every(({ name }) => name === nodes[0]?.name);
  if (fit(wrapped) && (wrapped.every(isPanel) || !fit(following))) return wrapped;
  return fit(following) && following.every(isPanel) ? following : undefined;
}

/** Puts each tab's label above its own panel. If the panels cannot be found, each label gets a line of its own. */
export function labelTabs(root: Node): void {
  const strips = new Map<Node, Node[]>();
  walk(root, {
    enter(node) {
      const labels = labelsIn(node);
      if (labels) strips.set(node, labels);
      return !labels;
    },
  });
  for (const parent of new Set([...strips.keys()].map((strip) => strip.parent))) {
    const siblings = parent?.elements ?? [root];
    for (const [place, strip] of siblings.entries()) {
      const labels = strips.get(strip);
      if (!labels) continue;
      const panels = panelsAmong(siblings.slice(place + 1, place + 1 + labels.length), labels.length);
      for (const [index, label] of labels.entries()) {
        (panels?.[index] ?? label).label = textIn(label);
        label.name = "div";
        label.children = [];
      }
    }
  }
}
