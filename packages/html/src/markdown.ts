import { htmlToMarkdown } from "@mdream/js/core";
import { createPlugin, filterPlugin } from "@mdream/js/plugins";
import { linkResolver } from "./links.ts";
import { detach, type Source } from "./parse/source.ts";
import { type Selection, select } from "./select/select.ts";

const NEVER_CONTENT = [
  ..."nav script style noscript template iframe svg button select dialog [hidden]".split(" "),
  ...["navigation", "search", "banner", "contentinfo"].map((role) => `[role="${role}"]`),
  ..."nav navbar navigation navheader navfooter breadcrumb breadcrumbs pagination skip-link"
    .split(" ")
    .flatMap((name) => [`.${name}`, `#${name}`]),
];
/** Inside the main content these may belong to it, as an article's own header does. */
const AROUND_CONTENT = [
  "aside",
  ...["menu", "sidebar", "header", "footer"].flatMap((name) => [`.${name}`, `#${name}`]),
  "footer",
];

/** Markdown has no such elements, and the library would leave them, and all inside them, as HTML. */
const HTML_ONLY_BLOCKS = /(<\/?)(?:dl|dt|dd|details|summary)(?=[ >])/g;
const NEWLINE_ENDING_CODE = /\n(?=(?:<\/code>)?<\/pre>)/g;

function mainOf(page: Selection): Selection | undefined {
  const candidates = [page.css('main:not([hidden]), [role="main"]'), page.css("article")];
  return candidates.find((found, index) => (index === 0 || found.length === 1) && found.text());
}

/**
 * A page's main content as Markdown: its `<main>`, or its only `<article>`, or else its body without the header,
 * footer and sidebars. Navigation is left out, links and images are absolute, and tables and code blocks are kept.
 *
 * ```ts
 * import { toMarkdown } from "@crawl/html/markdown";
 * const item = { url: page.url, markdown: toMarkdown(page) };
 * ```
 */
export function toMarkdown(source: Source): string {
  const page = select(source);
  const main = mainOf(page);
  const resolve = linkResolver(source);
  const absolute = createPlugin({
    processAttributes({ attributes }) {
      for (const name of ["href", "src"]) {
        const value = attributes[name];
        const url = value === undefined ? undefined : resolve(value);
        if (url) attributes[name] = url.href;
      }
    },
  });
  // A header that holds the page's own heading is not the site's.
  const header = main || page.css("header h1").length === page.css("h1").length ? [] : ["header"];
  const exclude = [...NEVER_CONTENT, ...(main ? [] : AROUND_CONTENT), ...header];
  const html = ((main ?? page.css("body")).get() ?? "")
    .replace(NEWLINE_ENDING_CODE, "")
    .replace(HTML_ONLY_BLOCKS, "$1div");
  return detach(htmlToMarkdown(html, { plugins: [filterPlugin({ exclude }), absolute] }).trim());
}
