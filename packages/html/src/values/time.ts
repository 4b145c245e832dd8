/** A time of day. */
interface Time {
  /** As `HH:MM:SS`, with any milliseconds. */
  clock: string;
  /** Minutes ahead of UTC, if a zone is named. */
  offset: number | undefined;
}

/** The zones of RFC 5322, and those whose letters mean one thing everywhere. */
const HOURS_AHEAD: Record<string, number> = {
  ...{ Z: 0, UT: 0, UTC: 0, GMT: 0, EST: -5, EDT: -4, CST: -6, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7 },
  ...{ WET: 0, WEST: 1, CET: 1, CEST: 2, MEZ: 1, MESZ: 2, EET: 2, EEST: 3, MSK: 3, JST: 9, KST: 9, AEST: 10, AEDT: 11 },
};

const TIME = new RegExp(
  [
    /(?<![\d.:+])(?<early>(?:午前|午後|[凌清]晨|[早晚]上|[上中下]午|오전|오후|\bAM(?= \d\d?:\d\d$)|\bPM(?= \d\d?:\d\d$)) ?)?(?<hour>\d\d?)/,
    /(?:(?::|h| h |[時时시] ?|\.(?=\d\d ?(?:Uhr|[ap]m))|(?<=(?:kl\.?|klo|pukul) \d+)\.)(?<minute>\d\d)[分분]?(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?|(?= ?[ap]\.?m\b))/,
    /(?!\d)(?: ?(?<late>[ap]\.? ?m\b\.?|[صم](?!\p{L})|[πμ]\.μ\.|(?:CH|SA|PT?G)\b)| Uhr)?/u,
    /(?: ?\(?(?<zone>[A-Z]{1,4})(?!\p{L}))?(?: ?(?<sign>[+−-])(?<hours>\d\d?)(?::?(?<minutes>\d\d))?(?![\d./-]))?/u,
  ]
    .map(({ source }) => source)
    .join(""),
  "iu",
);
const AFTERNOON = /^(?:p(?!g)|午後|[中下]午|晚上|오후|م|μ|CH)/i;

function offsetOf(
  { zone = "", sign, hours = "", minutes }: Record<string, string | undefined>,
  isIso: boolean,
): number | undefined {
  const named = HOURS_AHEAD[zone.toUpperCase()];
  // In "10:00-12:00" the second time ends a range.
  const isOffset = sign !== undefined && (named === 0 || sign === "+" || isIso);
  if (!isOffset) return named === undefined ? undefined : named * 60;
  return (sign === "+" ? 1 : -1) * (Number(hours) * 60 + Number(minutes ?? 0));
}

/** Takes the first time of day out of a text. `time` is `null` for one that no clock shows. */
export function takeTime(text: string): { time?: Time | null; rest: string } {
  const found = TIME.exec(text);
  if (!found?.groups) return { rest: text };
  const { early, late, hour, minute = "00", second, fraction } = found.groups;
  const half = early ?? late;
  const hours = half && Number(hour) <= 12 ? (Number(hour) % 12) + (AFTERNOON.test(half) ? 12 : 0) : Number(hour);
  // A word that is no zone may be the month.
  const { zone = "" } = found.groups;
  const kept = zone.toUpperCase() in HOURS_AHEAD ? "" : zone;
  const rest = `${text.slice(0, found.index)} ${kept}${text.slice(found.index + found[0].length)}`;
  if (hours > 23 || Number(minute) > 59 || Number(second) > 59) return { time: null, rest };
  const milliseconds = Number(fraction) > 0 ? `.${fraction?.padEnd(3, "0").slice(0, 3)}` : "";
  const clock = `${String(hours).padStart(2, "0")}:${minute}:${second ?? "00"}${milliseconds}`;
  const isIso = second !== undefined || /t/i.test(text[found.index - 1] ?? "") || /-\d{4}$/.test(found[0]);
  return { time: { clock, offset: offsetOf(found.groups, isIso) }, rest };
}
