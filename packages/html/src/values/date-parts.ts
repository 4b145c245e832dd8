export type Day = [year: number, month: number, day: number];

// The parts of a date that names its month, as the sources of regular expressions.
export const DAY = String.raw`(?<!\d)(?<day>\d\d?)(?!\d)(?:st|nd|rd|th|er|ro|[º°ª.]|\.º|e\b)?`;
export const MONTH = String.raw`(?<![\p{L}\p{M}])(?<month>\p{L}[\p{L}\p{M}]*(?:\.\p{L}[\p{L}\p{M}]*)?)[.׳॰]?`;
export const YEAR = String.raw`(?<!\d)(?<year>\d{4})(?!\d)`;
export const GAP = String.raw`(?:[ ,،/-]*| (?:of|del?) | d[’']| พ\.ศ\. )`;
