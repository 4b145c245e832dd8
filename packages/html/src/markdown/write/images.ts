import type { Node } from "../node.ts";

/** Where lazy loaders keep the real address, while `src` holds a placeholder. */
const LAZY_SOURCES = ["data-src", "data-lazy-src", "data-original", "data-lazy", "data-original-src", "data-echo"];
const PLACEHOLDER =
  /^\s*(?:data:|about:|blob:|#|$)|(?:^|\/)(?:blank|spacer|pixel|transparent|1x1|placeholder|lazy)\.\w+$/i;
/** An address ends at white space, and may have commas in it. Its size follows. */
const CANDIDATE = /([^\s,]\S*?)(?:,+(?:\s|$)|\s+([\d.]*)[^,]*|$)/g;

function largestIn({ attributes }: Node): string | undefined {
  const set = attributes["data-srcset"] ?? attributes["data-lazy-srcset"] ?? attributes.srcset ?? "";
  let largest: { address: string; size: number } | undefined;
  for (const [, address = "", written] of set.slice(0, 8192).matchAll(CANDIDATE)) {
    const size = Number(written) || 1;
    if (!PLACEHOLDER.test(address) && size > (largest?.size ?? 0)) largest = { address, size };
  }
  return largest?.address;
}

/** The address of what an `<img>` shows once it has loaded. A tracking pixel or an inline image has none. */
export function imageAddress(image: Node): string | undefined {
  const { attributes, parent } = image;
  const isReal = (address: string | undefined) => address !== undefined && !PLACEHOLDER.test(address);
  const lazy = LAZY_SOURCES.map((name) => attributes[name]).find(isReal);
  if (lazy) return lazy;
  if (Number(attributes.width || 2) <= 1 && Number(attributes.height || 2) <= 1) return largestIn(image);
  if (isReal(attributes.src) && !attributes["data-srcset"]) return attributes.src;
  const sources =
    parent?.name === "picture" ? parent.children.slice(0, 16).filter((child) => typeof child === "object") : [];
  return [image, ...sources].map(largestIn).find(isReal);
}
