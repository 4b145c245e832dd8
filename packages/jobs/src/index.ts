export { type SearchHit, type SearchOptions, search } from "@crawl/exporters";
export { type AuditJob, defineAudit } from "./audit/audit.ts";
export type { AuditJobOptions } from "./audit/options.ts";
export type { ChunkItem, PageItem } from "./items.ts";
export { type PageSource, type ScrapeOptions, scrape } from "./scrape.ts";
export { secret } from "./secret.ts";
export type { SiteOptions } from "./site/options.ts";
export { defineSite, type SiteJob } from "./site/site.ts";
export { type Inspection, inspectPages, type SuggestOptions, suggest } from "./suggest.ts";
