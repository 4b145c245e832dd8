// The layout of the database. A key is `c TABLE KEY` if it ends with the crawl, and `l KEY` if it lasts.

export const CRAWL = "c ";

export const keyIn = (table: string, key: string): string =>
  table === "lasting" ? `l ${key}` : `${CRAWL}${table} ${key}`;

export const under = (prefix: string): { gte: string; lt: string } => ({ gte: prefix, lt: `${prefix}\u{10FFFF}` });

/** This table has the value that each lasting key had before the crawl first wrote it, or `""` if it had none. */
export const UNDO = "undo";
