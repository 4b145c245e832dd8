/** A time of day. */
interface Time {
  /** As `HH:MM:SS`, with any milliseconds. */
  clock: string;
  /** Minutes ahead of UTC, if a zone is named. */
  offset: number | undefined;
}

type Groups = Record<string, string | undefined>;

/** The zones whose letters pages use for one zone only. */
const HOURS_AHEAD: Record<string, number> = {
  ...{ Z: 0, UT: 0, UTC: 0, GMT: 0, EST: -5, EDT: -4, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7 },
  ...{ WET: 0, WEST: 1, CET: 1, CEST: 2, MEZ: 1, MESZ: 2, EET: 2, EEST: 3, MSK: 3, JST: 9, KST: 9, AEST: 10, AEDT: 11 },
};
/** Each of these names several zones. CST is the time in Chicago, and in China. */
const UNCLEAR_ZONE = /^(?:CST|IST|BST|AST|ADT|GST|SST)$/;

const CLOCK = new RegExp(
  [
    /(?<![\d.:+])(?<early>(?:午前|午後|[凌清]晨|[早晚]上|[上中下]午|오전|오후|\b[AP]M(?= \d\d?:\d\d(?:$|~| ~))) ?)?(?<hour>\d\d?)/,
    /(?:(?::|h| h |[時时시] ?|\.(?=\d\d ?(?:Uhr|[ap]m))|(?<=(?:kl\.?|klo|pukul) \d+)\.)(?<minute>\d\d)[分분]?(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?|(?= ?[ap]\.?m\b))/,
    /(?!\d)(?: ?(?<late>[ap]\.? ?m\b\.?|[صم](?!\p{L})|[πμ]\.μ\.|(?:CH|SA|PT?G)\b)| Uhr)?/u,
  ]
    .map(({ source }) => source)
    .join(""),
  "iu",
);
const ZONE =
  /^(?: ?\(?(?<zone>[A-Z]{1,4})(?!\p{L}))?(?: ?(?<sign>[+−-])(?<hours>\d\d?)(?::?(?<minutes>\d\d))?(?![\d./-]))?/iu;
const AFTERNOON = /^(?:p(?!g)|午後|[中下]午|晚上|오후|م|μ|CH)/i;
const UNTIL = / ?[-–—~〜] ?| (?:to|until|till|bis|à|a) /.source;
/** The start of "2–4 PM" and "14.30–16.00 Uhr", which is a time only because the end is one. */
const BARE_START = new RegExp(
  String.raw`(?<![\d.:/-])(\d\d?)(?:\.(\d\d))?(?=(?:${UNTIL})\d\d?(?:[:.]\d\d)? ?(?:[ap]\.?m\b|Uhr))`,
  "i",
);
const RANGE_MARK = new RegExp(`^(?:${UNTIL})`, "i");

function offsetOf({ zone = "", sign, hours = "", minutes }: Groups, isIso: boolean): number | undefined {
  const named = HOURS_AHEAD[zone.toUpperCase()];
  const isOffset = sign !== undefined && (named === 0 || sign === "+" || isIso);
  if (!isOffset) return named === undefined ? undefined : named * 60;
  return (sign === "+" ? 1 : -1) * (Number(hours) * 60 + Number(minutes ?? 0));
}

/** The hour from 0 to 23. The start of "2:30–4:00 PM" takes its half of the day from the end. */
function hourOf({ early, late, hour }: Groups, end: Groups = {}): number {
  const [half, written] = [early ?? late, Number(hour)];
  if (written > 12) return written;
  if (half) return (written % 12) + (AFTERNOON.test(half) ? 12 : 0);
  if (!end.late) return written;
  const sameHalf = hourOf({ hour, late: end.late });
  // "11–1 PM" starts in the morning.
  return sameHalf <= hourOf(end) ? sameHalf : (sameHalf + 12) % 24;
}

/** The time that ends a range, if the text starts with a dash and a time, and the text after it. */
function takeEnd(text: string): { end?: Groups; after: string } {
  const rest = text.replace(RANGE_MARK, "");
  const found = rest === text ? null : CLOCK.exec(rest);
  return found?.index === 0 ? { end: found.groups, after: rest.slice(found[0].length) } : { after: text };
}

/**
 * Takes the first time of day out of a text, or the start of a range. `time` is `null` for one that no clock shows, and
 * `before` is the text that came before it.
 */
export function takeTime(written: string): { time?: Time | null; before?: string; rest: string } {
  const text = written.replace(BARE_START, (_, hour, minute = "00") => `${hour}:${minute}`);
  const found = CLOCK.exec(text);
  if (!found?.groups) return { rest: text };
  const { minute = "00", second, fraction } = found.groups;
  const [before, following] = [text.slice(0, found.index), text.slice(found.index + found[0].length)];
  // "-05:00" is an offset in ISO 8601's "T10:00-05:00" and "10:00:00-05:00", but in "10:00-12:00" it ends a range.
  const isIso = second !== undefined || /t$/i.test(before);
  const { end, after } = isIso && /^ ?-\d/.test(following) ? { after: following } : takeEnd(following);
  const { 0: zoneText = "", groups: zone = {} } = ZONE.exec(after) ?? {};
  // A word that is no zone may be the month.
  const { zone: word = "" } = zone;
  const kept = word.toUpperCase() in HOURS_AHEAD || UNCLEAR_ZONE.test(word) ? "" : word;
  const rest = `${before} ${kept}${after.slice(zoneText.length)}`;
  const hours = hourOf(found.groups, end);
  if (hours > 23 || Number(minute) > 59 || Number(second) > 59) return { time: null, rest };
  const milliseconds = Number(fraction) > 0 ? `.${fraction?.padEnd(3, "0").slice(0, 3)}` : "";
  const clock = `${String(hours).padStart(2, "0")}:${minute}:${second ?? "00"}${milliseconds}`;
  return { time: { clock, offset: offsetOf(zone, isIso || /-\d{4}$/.test(zoneText)) }, before, rest };
}
