import type { DefaultTreeAdapterTypes as Dom } from "parse5";
import lazy from "#lazy";
import { Tree } from "./lazy-tree.ts";
import { FLAGS } from "./nesting.ts";
import type { Outline } from "./outline.ts";

/** Parses by the HTML Standard. Depth is limited, because each tag takes longer the more elements are open. */
function parse(markup: string, maxDepth: number, refuse: () => never): Dom.Document {
  const parse5 = lazy.parse5();
  let depth = 0;
  // Misnested formatting elements are copied into each later block, so a small page could ask for billions.
  let elementsLeft = markup.length + 100;
  const treeAdapter = {
    ...parse5.defaultTreeAdapter,
    onItemPush: () => (++depth > maxDepth || --elementsLeft < 0) && refuse(),
    onItemPop: () => depth--,
  };
  return parse5.parse(markup, { treeAdapter });
}

function attributesOf({ attrs }: Dom.Element): string {
  let written = "";
  for (const { prefix, name, value } of attrs) {
    written += prefix ? ` ${prefix}:${name}` : ` ${name}`;
    if (value || !FLAGS.has(name)) written += `="${value.replaceAll("&", "&amp;").replaceAll('"', "&quot;")}"`;
  }
  return written;
}

/** Nests the nodes into an outline, and gives the markup that its offsets refer to. */
function transcribe(document: Dom.Document, outline: Outline, casedNames: Map<string, string>): string {
  let markup = "";
  /** Nodes still to come, and between them the names of the elements that end there. */
  const pending: (Dom.ChildNode | string)[] = document.childNodes.toReversed();
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    const start = markup.length;
    if (typeof node === "string") outline.endTag(outline.tag(node));
    else if ("tagName" in node) {
      const name = node.tagName.toLowerCase();
      if (node.namespaceURI !== "http://www.w3.org/1999/xhtml")
        for (const cased of [node.tagName, ...node.attrs.map((each) => each.name)])
          casedNames.set(cased.toLowerCase(), cased);
      markup += `<${name}${attributesOf(node)}>`;
      outline.startTag(outline.tag(name), start + 1 + name.length, markup.length, false);
      pending.push(name);
      for (const child of ("content" in node ? node.content : node).childNodes.toReversed()) pending.push(child);
    } else if (node.nodeName !== "#documentType") {
      markup += "value" in node ? node.value.replaceAll("&", "&amp;") : node.data;
      outline.content("value" in node ? "text" : "comment", start, markup.length);
    }
  }
  return markup;
}

/** The tree that a browser builds, except that a template's content is its children. It calls `refuse` if it is too deep. */
export function browserTree(markup: string, maxNesting: number, refuse: () => never): Tree {
  // <html> and <body> do not count.
  const document = parse(markup, maxNesting + 2, refuse);
  const casedNames = new Map<string, string>();
  return Object.assign(new Tree((outline) => transcribe(document, outline, casedNames), false, false), { casedNames });
}
