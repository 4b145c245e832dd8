/** The longest URL that is listed, in characters. */
export const MAX_URL = 8192;

const ABSOLUTE = /^https?:\/\/[^/]/i;
// Control characters and undecodable bytes would come out as another URL than the one that was meant.
const GARBLED = /[\p{Cc}\p{Cs}\uFFFD]/u;
// Text that is not a relative URL: prose, an unfilled template, a mistyped scheme, or a host with no scheme.
const NOT_A_PATH =
  /^[^/].*\s|^[#"'<{$([]|^%(?:[sd]|\w+%)$|^[^/?]*:|^https?\/|^www\.|^[\w-]+(?:\.[\w-]+)+\/|^\/\S*\s+\/\S/i;
const PLACEHOLDER =
  /^(?:n[/.]?a\.?|null|nil|nan|undefined|none|false|true|unknown|empty|missing|tb[acd]|todo|url|0|-1|[-–—_?*]+|\.{3,}|…)$/i;
const SECOND_URL = /\s(?:(?:https?:)?\/\/|www\.)/i;

/** Gives the absolute http or https URL that a sitemap means by `text`, if it is sound. It is a fresh string. */
export function resolveLocation(text: string, base: string | undefined): string | undefined {
  if (!text || text.length > MAX_URL || GARBLED.test(text) || SECOND_URL.test(text)) return undefined;
  try {
    if (ABSOLUTE.test(text)) return new URL(text).href;
    if (NOT_A_PATH.test(text) || PLACEHOLDER.test(text)) return undefined;
    const url = new URL(text, base);
    return ABSOLUTE.test(url.href) && text !== url.host ? url.href : undefined;
  } catch {
    return undefined;
  }
}

const NEEDS_PARSING = /[^\w./:?=&+,~%-]|\/\.|%2e/i;

/**
 * Whether `text` starts with this normalised origin, and the URL parser would leave it unchanged. This is much cheaper
 * than parsing.
 */
export const isNormal = (text: string, origin: string): boolean =>
  text.length <= MAX_URL && text.slice(0, origin.length) === origin && !NEEDS_PARSING.test(text);

/** Says why `resolveLocation` gave nothing. */
export function locationFault(text: string): string {
  if (text.length > MAX_URL) return "lists a URL of over 8 KiB, which was left out";
  if (text.includes("\uFFFD"))
    return "lists a URL that is not in the file's encoding (save it as UTF-8), which was left out";
  if (ABSOLUTE.test(text) && SECOND_URL.test(text)) return "lists several URLs as one, which were left out";
  return "lists something that is not a usable http or https URL, which was left out";
}
