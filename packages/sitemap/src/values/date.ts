// A fast path: the usual UTC spelling, on a day that exists in every year, is valid without a calendar check.
const W3C =
  /^\d{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30))(?:T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:Z|\+00:00))?$/;
const DAYS = [
  /^(?<y>\d{4})[-/.](?<m>\d\d?)[-/.](?<d>\d\d?)(?!\d)/,
  /^(?<y>\d{4})(?<m>\d\d)(?<d>\d\d)(?!\d)/,
  /^(?<y>\d{4})(?:-(?<m>\d\d))?$/,
  /^(?<d>\d\d?)\.(?<m>\d\d?)\.(?<y>\d{4})/,
  /^(?<d>\d\d?)(?<either>[-/])(?<m>\d\d?)[-/](?<y>\d{4})/,
  /^(?:[a-z]+,? +)?(?<d>\d\d?)(?:st|nd|rd|th)?[ -]+(?<m>[a-z]{3,9})\.?,?[ -]+(?<y>\d{4}|\d\d)(?!\d)/,
  /^(?:[a-z]+,? +)?(?<m>[a-z]{3,9})\.? +(?<d>\d\d?)(?:st|nd|rd|th)?,? +(?<y>\d{4})/,
];
/** As C's asctime and Java's Date write it, such as `Tue Mar  5 10:00:00 2024`. */
const YEAR_LAST = /^((?:[a-z]{3} )?[a-z]{3} +\d\d?) (\d\d:\d\d:\d\d(?: [a-z]+| [+-]\d{4})?) (\d{4})$/;
const TIME =
  /^(?:(?:t|,? +)(\d\d?):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)? *([ap]m)?)? *([a-z]*) *(?:([+-])(\d\d?):?(\d\d)?)?$/;
const MONTHS = "january february march april may june july august september october november december".split(" ");
// The zone names of RFC 822, which RSS uses, in hours.
const ZONES = new Map(
  Object.entries({
    "": 0,
    z: 0,
    ut: 0,
    utc: 0,
    gmt: 0,
    edt: -4,
    est: -5,
    cdt: -5,
    cst: -6,
    mdt: -6,
    mst: -7,
    pdt: -7,
    pst: -8,
  }),
);

/**
 * Reads a date as sitemaps and feeds spell it. One with no zone is UTC. Gives `undefined` for one that is impossible
 * (30 February) or ambiguous (01/02/2024).
 *
 * ```ts
 * parseDate("2024-03-05T10:00+01:00"); // "2024-03-05T09:00:00.000Z"
 * parseDate("Tue, 05 Mar 2024 10:00:00 GMT"); // "2024-03-05T10:00:00.000Z"
 * ```
 */
export function parseDate(text: string): string | undefined {
  if (W3C.test(text) && text[0] !== "0") {
    // Joined from short pieces, which V8 copies; a longer slice would pin the text that it was cut from.
    return `${text.slice(0, 10)}T${text.slice(11, 19) || "00:00:00"}.000Z`;
  }
  if (text.trim().length > 64) return undefined;
  const date = text.trim().toLowerCase().replace(YEAR_LAST, "$1 $3 $2");
  for (const pattern of DAYS) {
    const match = pattern.exec(date);
    if (!match?.groups) continue;
    const time = startOfDay(match.groups) + timeOfDay(date.slice(match[0].length));
    return Number.isNaN(time) ? undefined : new Date(time).toISOString();
  }
  return undefined;
}

function startOfDay({ y = "", m = "1", d = "1", either }: Record<string, string | undefined>): number {
  const year = Number(y) + (y.length === 4 ? 0 : Number(y) < 50 ? 2000 : 1900);
  let month = Number(m) || MONTHS.findIndex((name) => name.startsWith(m)) + 1;
  let day = Number(d);
  if (either && day <= 12 && day !== month) {
    if (month <= 12) return Number.NaN;
    [day, month] = [month, day];
  }
  const time = Date.UTC(year, month - 1, day);
  return year >= 1000 && month >= 1 && month <= 12 && new Date(time).getUTCDate() === day ? time : Number.NaN;
}

function timeOfDay(text: string): number {
  const match = TIME.exec(text);
  if (!match) return Number.NaN;
  const [, h = 0, m = 0, s = 0, fraction = "", half, zone = "", sign, zoneH = 0, zoneM = 0] = match;
  const hour = half ? (+h % 12) + (half === "pm" ? 12 : 0) : +h;
  if (+h * 3600 + +m * 60 + +s > 86_400 || +m > 59 || +s > 60 || +zoneH > 14 || +zoneM > 59) return Number.NaN;
  const offset = (ZONES.get(zone) ?? Number.NaN) * 60 + (sign === "-" ? -1 : 1) * (+zoneH * 60 + +zoneM);
  return ((hour * 60 + +m - offset) * 60 + +s) * 1000 + Number(fraction.slice(0, 3).padEnd(3, "0"));
}
