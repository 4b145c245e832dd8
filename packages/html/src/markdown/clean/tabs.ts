import { classOf, elementsIn, findNear, makeNode, type Node, walk } from "../nodes.ts";

const TAB_STRIP = /(?:^|[\s_-])(?:tabs|tablist|tabbed-labels|tab-?(?:nav|bar|buttons|headers?))(?:$|[\s_-])/i;
const LONGEST_LABEL = 80;

/** The labels that an element holds, if it is a row of tabs. */
function labelsIn(strip: Node): Node[] {
  if (strip.attributes.role !== "tablist" && !TAB_STRIP.test(classOf(strip))) return [];
  const labels = elementsIn(strip).filter(({ length }) => length > 0);
  const leavesPage = ({ attributes: { href } }: Node) => href !== undefined && !/^(?:#|javascript:)/.test(href);
  return labels.every((label) => label.length <= LONGEST_LABEL && !findNear(label, leavesPage)) ? labels : [];
}

/** The panels follow their labels, either directly or in a wrapper. */
function panelsAmong(following: Node[], count: number): Node[] {
  const [first] = following;
  if (!first) return [];
  const wrapped = first.attributes.role === "tabpanel" ? [] : elementsIn(first);
  const alike = (nodes: Node[]) => nodes.length === count && nodes.every(({ name }) => name === nodes[0]?.name);
  return alike(following) ? following : alike(wrapped) ? wrapped : [];
}

/** Puts each tab's label above its own panel or, if the panels cannot be told, on a line of its own. */
export function labelTabs(root: Node): void {
  walk(root, {
    leave(parent) {
      if (!parent.children.some((child) => typeof child !== "string" && labelsIn(child).length > 1)) return;
      const siblings = elementsIn(parent);
      for (const [place, strip] of siblings.entries()) {
        const labels = labelsIn(strip);
        if (labels.length < 2) continue;
        const panels = panelsAmong(siblings.slice(place + 1, place + 1 + labels.length), labels.length);
        Object.assign(strip, { name: "div", attributes: {}, children: [] });
        for (const [index, label] of labels.entries()) {
          const holder = panels[index] ?? strip;
          const line = makeNode("p");
          line.parent = holder;
          if (holder === strip) strip.children.push(line);
          else wrapPanel(holder, line);
          Object.assign(label, { name: "b", attributes: {}, parent: line });
          line.children.push(label);
          walk(label, { leave: (inner) => inner !== label && Object.assign(inner, { name: "span", attributes: {} }) });
        }
      }
    },
  });
}

/** Turns a panel into a plain block that holds the line, and then the panel itself, shown. */
function wrapPanel(panel: Node, line: Node): void {
  const shown = { ...panel, parent: panel, attributes: { ...panel.attributes, role: "tabpanel" } };
  for (const child of shown.children) if (typeof child !== "string") child.parent = shown;
  Object.assign(panel, { name: "div", attributes: {}, children: [line, shown] });
}
