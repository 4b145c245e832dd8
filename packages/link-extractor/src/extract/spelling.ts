import type { Address } from "./address.ts";

const compare = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** Works on bytes, so a query in a legacy charset survives. */
function normalizeEscapes(text: string): string {
  return text.replace(/%[\da-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escaped.toUpperCase();
  });
}

/** Spells a name or a value as a form would. */
function formEncode(text: string): string {
  const escaped = text.replace(/[^\w.~%+-]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
  return normalizeEscapes(escaped).replaceAll("%20", "+");
}

/** One spelling for URLs that differ only in the order of the query, in percent-encoding or in the fragment. */
export function canonical({ href, pathname, search, protocol }: Address): string {
  const pairs = search
    .slice(1)
    .split("&")
    .filter(Boolean)
    .map((pair) => {
      const [name = "", ...value] = pair.split("=");
      return [formEncode(name), formEncode(value.join("="))] as const;
    })
    .sort((a, b) => compare(a[0], b[0]) || compare(a[1], b[1]));
  const authority = href.slice(0, href.indexOf("/", `${protocol}//`.length));
  const query = pairs.map((pair) => pair.join("=")).join("&");
  return `${authority}${normalizeEscapes(pathname)}${query && `?${query}`}`;
}
