import { readDate } from "@crawl/html/values";

const WITH_OFFSET = /^\s*(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?([+-]\d\d):?(\d\d)/;

/** A date as ISO 8601. A time with a zone is given in UTC, unless that would move it off the day that readers see. */
export function dateIn(text: string | undefined, language: string | undefined): string | undefined {
  const date = text ? readDate(text, language) : undefined;
  // Empty fields of a database come out as the year 1 or 1970.
  if (!date || /^(?:1970-01-01|1969-12-31)/.test(date)) return undefined;
  const [, day, time, hours, minutes] = WITH_OFFSET.exec(text ?? "") ?? [];
  return day && !date.startsWith(day) ? `${day}T${time}${hours}:${minutes}` : date;
}
