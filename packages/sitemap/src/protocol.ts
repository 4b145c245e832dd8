// What https://www.sitemaps.org/protocol.html allows.

export const MAX_ENTRIES = 50_000;
/** The protocol's "50MB", before compression. */
export const MAX_FILE_BYTES = 52_428_800;
export const MAX_LOC_LENGTH = 2047;
export const FREQUENCIES = ["always", "hourly", "daily", "weekly", "monthly", "yearly", "never"];
/** The source of a RegExp for the W3C's profile of ISO 8601, in which a time needs its zone. */
export const W3C_DATE = String.raw`\d{4}(?:-\d\d(?:-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:\d\d))?)?)?`;
