// A code sample often comes in several forms, such as for npm and for Yarn, and a switch shows one at a time.

import type { Node } from "../node.ts";
import { outermost, textIn } from "../walk.ts";

/** Makes a block of each form, where one `<pre>` holds them all as `<code>` elements. */
export function splitSamples(block: Node, isHidden: (node: Node) => boolean): void {
  if (block.ownLength > 0 || block.children.length < 2) return;
  const forms = block.elements.filter(({ name }) => name === "code");
  const areLanguages =
    forms.every(({ classes }) => classes.includes("language-")) &&
    new Set(forms.map(({ classes }) => classes)).size === forms.length;
  if (forms.length < 2 || !(areLanguages || forms.some(isHidden))) return;
  block.name = "div";
  for (const form of forms) Object.assign(form, { name: "pre", isBlock: true, code: form.length });
}

/** Whether a hidden element is mostly code, and stands near other code or a switch. */
export function isOtherSample(node: Node): boolean {
  if (node.code * 2 <= node.length || node.name === "noscript" || node.name === "dialog") return false;
  const isSwitch = (child: Node | string) => typeof child === "object" && /^(?:button|input|label)$/.test(child.name);
  return [node.parent, node.parent?.parent].some(
    (box) => box && (box.code > node.code || box.children.slice(0, 12).some(isSwitch)),
  );
}

/** Drops the hidden samples that only repeat another, for a copy button or for a dark theme. */
export function dropRepeatedSamples(root: Node, hidden: ReadonlySet<Node>): void {
  if (hidden.size === 0) return;
  const codeOf = (node: Node) => textIn(node).replace(/\s+/g, "");
  const isBlock = (node: Node) => node.name === "pre";
  const samples = outermost(root, (node) => isBlock(node) || hidden.has(node));
  const seen = new Set(samples.filter((node) => !hidden.has(node)).map(codeOf));
  for (const sample of samples.filter((node) => hidden.has(node))) {
    const code = outermost(sample, isBlock).map(codeOf).join("");
    sample.dropped = seen.has(code);
    seen.add(code);
  }
}
