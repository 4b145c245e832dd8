// What a page or a stylesheet refers to. @crawl/audit checks these references, and @crawl/archive saves and rewrites them.
export { cssReferences } from "./references/css.ts";
export { addReferences, referencesOf } from "./references/elements.ts";
export { isNavigation, KINDS, type Kind, namesPage, type Reference } from "./references/kinds.ts";
export { headerReferences } from "./references/link-header.ts";
export { type Rewrite, rewriteCss, rewriteHtml } from "./references/rewrite.ts";
