// Safe paths for URLs, which the Markdown folders of @crawl/exporters and the mirrors of @crawl/archive share.
export { Layout } from "./paths/layout.ts";
export { byPlainness } from "./paths/names.ts";
