import type { SitemapEntry } from "../entry.ts";
import { FREQUENCIES, W3C_DATE } from "../protocol.ts";
import { parseDate } from "../values/date.ts";
import type { Source } from "./element.ts";
import { toUrl } from "./values.ts";

const field = (name: string, value: string): string => `(?:<${name}>(${value})</${name}>\\s*)`;
const PLAIN_ENTRY = new RegExp(
  `<url>\\s*${field("loc", "https?://[^<&\\s]{1,8000}")}${field("lastmod", W3C_DATE)}?` +
    `${field("changefreq", FREQUENCIES.join("|"))}?${field("priority", "0\\.\\d{1,9}|1\\.0|[01]")}?</url>\\s*`,
  "y",
);

/**
 * Reads a `<url>` in the sound form that most have, at `at`, in one step: several times faster than tag by tag, with the
 * same result. Gives its length, or 0 if it has another form.
 */
export function readPlainEntry(text: string, at: number, source: Source, emit: (entry: SitemapEntry) => void): number {
  PLAIN_ENTRY.lastIndex = at;
  const match = PLAIN_ENTRY.exec(text);
  if (!match) return 0;
  const lastmod = match[2] && parseDate(match[2]);
  if (match[2] && !lastmod) return 0;
  const loc = toUrl(match[1] ?? "", source, true);
  if (loc) {
    const entry: SitemapEntry = { kind: "page", loc };
    if (lastmod) entry.lastmod = lastmod;
    if (match[3]) entry.changefreq = match[3];
    if (match[4]) entry.priority = Number(match[4]);
    emit(entry);
  }
  return match[0].length;
}
