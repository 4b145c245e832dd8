// These bring the plugins' additions to the types of requests and pages, such as `meta.sitemap` and `page.robots`.

export type { FilesOptions } from "@crawl/files";
export { LinkExtractor } from "@crawl/link-extractor";
export type { RobotsOptions } from "@crawl/robots/plugin";
export type { SitemapOptions } from "@crawl/sitemap/plugin";
export type { LoginSession } from "./login/options.ts";
export type { SpiderOptions } from "./options/options.ts";
export type { RenderOptions } from "./options/render-options.ts";
export type { StartUrlSource } from "./options/start-urls.ts";
export type { Format } from "./outputs/formats.ts";
export type { OutputOptions } from "./outputs/outputs.ts";
export type { Rows } from "./outputs/table.ts";
export type { SpiderPage } from "./page.ts";
export type { Items } from "./run/items.ts";
export { type DefinedSpider, defineSpider, type Spider, type SpiderResult } from "./spider.ts";
