import { unescape as percentDecode } from "node:querystring";

/**
 * A page's ids as sorted hashes, so that those of a whole site fit in memory. A collision can only hide a broken
 * fragment, at odds of a billion to the number of ids on the page.
 */
export type Anchors = number[];

/** FNV-1a, cut to the size of V8's small integers. */
export function hashOf(id: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < id.length; at++) hash = Math.imul(hash ^ id.charCodeAt(at), 0x01000193);
  return hash >>> 2;
}

function has(anchors: Anchors, id: string): boolean {
  const hash = hashOf(id);
  let low = 0;
  for (let high = anchors.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((anchors[middle] as number) < hash) low = middle + 1;
    else high = middle;
  }
  return anchors[low] === hash;
}

/** The part of a fragment that names an element: none of a script's route (`#/`, `#!`), nor a text directive. */
export function idPartOf(fragment: string): string {
  if (!/^[/!]|[\0- ]|:~:/.test(fragment)) return fragment;
  return /^[/!]/.test(fragment)
    ? ""
    : (fragment
        .trimEnd()
        .replace(/[\t\n\r]/g, "")
        .split(":~:")[0] as string);
}

/** HTML's "select the indicated part". */
export function leadsSomewhere(fragment: string, anchors: Anchors): boolean {
  if (has(anchors, fragment)) return true;
  const decoded = percentDecode(fragment);
  return has(anchors, decoded) || /^top$/i.test(decoded) || has(anchors, new URL(`x:#${fragment}`).hash.slice(1));
}

/** Whether a fragment names one of these ids. */
export const namesAnyOf = (fragment: string, ids: readonly string[]): boolean =>
  ids.includes(fragment) || ids.includes(percentDecode(fragment));
