import type { Node } from "../node.ts";

/** An `<img>` or a `<source>`. With its parent, the other sources of a `<picture>` count too. */
type Image = Pick<Node, "attributes"> & { parent?: Node };

/** Where lazy loaders keep the real address, while `src` holds a placeholder or a blurred preview. */
const LAZY_SOURCES = ["data-src", "data-lazy-src", "data-original", "data-lazy", "data-original-src", "data-echo"];
/** Other loaders' attributes count only beside a placeholder, since they may name a zoomed or a fallback image. */
const MAYBE_SOURCE = /^(?:data-.*(?:src|lazy|lazyload|original|url|image|img)|.+src)$/;
const NO_IMAGE =
  /^\s*(?:data:|about:|blob:|#|$)|(?:^|\/)(?:blank|spacer|pixel|transparent|1x1|placeholder|lazy|loading)\.\w+$/i;
const MAYBE_PLACEHOLDER = /placeholder|lazy|loading|loader|blank|spinner|gr[ae]y\./i;
/** An address ends at white space, and may have commas in it. Its size follows. */
const CANDIDATE = /([^\s,]\S*?)(?:,+(?:\s|$)|\s+([\d.]*)[^,]*|$)/g;

const isReal = (address: string | undefined): boolean => address !== undefined && !NO_IMAGE.test(address);

function largestIn({ attributes }: Image): string | undefined {
  const set = attributes["data-srcset"] ?? attributes["data-lazy-srcset"] ?? attributes.srcset ?? "";
  let largest: { address: string; size: number } | undefined;
  for (const [, address = "", written] of set.slice(0, 4096).matchAll(CANDIDATE)) {
    const size = Number(written) || 1;
    if (isReal(address) && size > (largest?.size ?? 0)) largest = { address, size };
  }
  return largest?.address;
}

function otherSourceOf({ attributes }: Image): string | undefined {
  const isAddress = (value = "") => isReal(value) && /^[^\s{]*$/.test(value) && /[./]/.test(value);
  return Object.entries(attributes).find(
    ([name, value]) => name.length < 40 && MAYBE_SOURCE.test(name) && isAddress(value),
  )?.[1];
}

/** The address of what an `<img>` shows once it has loaded. A tracking pixel or an inline image has none. */
export function imageAddress(image: Image): string | undefined {
  const { attributes, parent } = image;
  const lazy = LAZY_SOURCES.map((name) => attributes[name]).find(isReal);
  if (lazy) return lazy;
  const isPixel = Number(attributes.width || 2) <= 1 && Number(attributes.height || 2) <= 1;
  const shown = !isPixel && isReal(attributes.src) ? attributes.src : undefined;
  if (shown && !attributes["data-srcset"] && !MAYBE_PLACEHOLDER.test(shown)) return shown;
  const siblings = parent?.name === "picture" ? parent.children.slice(0, 16) : [];
  const sources = [image, ...siblings.filter((child) => typeof child === "object")];
  return sources.map(largestIn).find(isReal) ?? otherSourceOf(image) ?? shown;
}
