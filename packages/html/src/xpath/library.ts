import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { compileFunction } from "node:vm";
import type { MirrorNode } from "./mirror.ts";
import { type Steps, speedUpSteps } from "./steps.ts";

/** A value of any of XPath's four types. */
export interface Value {
  stringValue(): string;
  nodes?: MirrorNode[];
  num?: number;
  b?: boolean;
}

/** A function that expressions can call. */
export type Extension = (context: { contextNode: MirrorNode }, ...values: Value[]) => boolean;

interface NodeSet {
  nodes: MirrorNode[];
  size: number;
}

export interface Expression {
  expression: object;
  evaluate(options: {
    node: MirrorNode;
    namespaces: (prefix: string) => string;
    variables?: object;
    functions: (name: string, uri: string) => Extension | undefined;
  }): Value;
}

interface Library extends Steps {
  parse(expression: string): Expression;
  XNodeSet: { prototype: object };
  FunctionResolver: new () => { getFunction(name: string, uri: string): unknown };
}

// The nodes of the namespace axis are the library's own, and have no order but their element's.
const orderOf = (node: MirrorNode): number => node.order ?? node.ownerElement?.order;

export const inDocumentOrder = (nodes: MirrorNode[]): MirrorNode[] => nodes.toSorted((a, b) => orderOf(a) - orderOf(b));

/** As published, a node set takes quadratic time to fill, and reading an element's text recurses. */
function makeLinear(library: Library): void {
  Object.assign(library.XNodeSet.prototype, {
    addArray(this: NodeSet, nodes: MirrorNode[]) {
      this.nodes = [...new Set(this.nodes.concat(nodes))];
      this.size = this.nodes.length;
    },
    toArray(this: NodeSet) {
      return inDocumentOrder(this.nodes);
    },
    first(this: NodeSet) {
      return this.size > 0 ? this.nodes.reduce((a, b) => (orderOf(b) < orderOf(a) ? b : a)) : null;
    },
    stringForContainerNode: (node: MirrorNode) => node.textContent,
  });
  speedUpSteps(library);
}

let library: Library | undefined;

/** Loads the xpath package on first use, as a private copy, so that the changes reach no other user of it. */
export function xpathLibrary(): Library {
  if (!library) {
    const filename = createRequire(import.meta.url).resolve("xpath");
    const loaded = {} as Library;
    compileFunction(readFileSync(filename, "utf8"), ["exports"], { filename })(loaded);
    makeLinear(loaded);
    library = loaded;
  }
  return library;
}
