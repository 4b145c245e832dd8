export type { SitemapInput } from "./bytes/decode.ts";
export type { Alternate, SitemapEntry, SitemapImage, SitemapNews, SitemapVideo, SitemapWarning } from "./entry.ts";
export { type ParseSitemapOptions, parseSitemap } from "./read/parse.ts";
export { parseDate } from "./values/date.ts";
export { walkSitemapBatches, walkSitemaps } from "./walk/walk.ts";
export type { WalkOptions } from "./walk/walk-options.ts";
export type { EntryToWrite } from "./write/entry-xml.ts";
export { type WriteSitemapsOptions, type WrittenSitemaps, writeSitemaps } from "./write/write.ts";
