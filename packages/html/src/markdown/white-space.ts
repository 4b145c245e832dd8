import type { Node } from "./node.ts";

const IN_STYLE = /white-space(?:-collapse)?\s*:\s*([a-z-]+)/i;
/** Tailwind's classes, and the names that other style sheets commonly use. */
const IN_CLASS =
  /(?:^|\s)(?:white-?space-(?=pre|break-spaces|normal)|(?:text-|ws-)?(?=pre-(?:wrap|line)))([a-z-]+)(?:\s|$)/;

/** The `white-space` that an element's own style or classes give it, if any. */
export function whiteSpaceOf(node: Node): string | undefined {
  const { style } = node.attributes;
  const value = (style && IN_STYLE.exec(style)?.[1]) || (node.classes && IN_CLASS.exec(node.classes)?.[1]);
  return value && !/^(?:inherit|unset)$/i.test(value) ? value.toLowerCase() : undefined;
}

export const keepsLines = (whiteSpace: string): boolean => /^(?:pre|break-spaces)/.test(whiteSpace);
