export { IGNORED_EXTENSIONS } from "./extract/extensions.ts";
export { type Link, LinkExtractor } from "./extract/link-extractor.ts";
export type { LinkExtractorOptions } from "./extract/options.ts";
