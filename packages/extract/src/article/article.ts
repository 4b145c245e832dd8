import { isHtml, type Source } from "@crawl/html";
import { type MarkdownOptions, toMarkdown } from "@crawl/html/markdown";
import { headlineOf } from "../page/headline.ts";
import { imageOf } from "../page/image.ts";
import { detached, type ExtractOptions, Page } from "../page/page.ts";
import { Regions } from "../page/regions.ts";
import { best, likenessTo } from "../page/text.ts";
import { hasType, type Thing, textOf } from "../page/things.ts";
import { authorsOf } from "./authors.ts";
import { datesOf } from "./dates.ts";
import { isListing } from "./listing.ts";

/** A news story, a blog post or another page of text. A value that the page does not give is `null`. */
export interface Article {
  /** The headline, without the site's name. */
  title: string | null;
  /** Empty if the page names no one. */
  authors: string[];
  /**
   * ISO 8601, no more exact than the page: `2026-03-01`, `2026-03-01T10:00:00` or `2026-03-01T09:00:00.000Z`. A time
   * that falls on another day in UTC keeps its offset, as in `2026-03-01T22:00:00-05:00`.
   */
  published: string | null;
  modified: string | null;
  /** The language that the page declares, such as `de` or `en-GB`. */
  language: string | null;
  /** The address of its main picture. */
  image: string | null;
  /** Its main content, as `toMarkdown` gives it. */
  markdown: string;
}

/** `content` and `exclude` choose what goes into `markdown`. */
export interface ArticleOptions extends ExtractOptions, MarkdownOptions {}

const ARTICLE_TYPE = /(?:Article|Posting|^Report|^Recipe|^Review|^HowTo)$/i;

/** Teasers may be marked up too, so of several articles the page's own is the one that its title names. */
function declaredArticle(page: Page): Thing | undefined {
  const articles = page.things.described.filter((thing) => hasType(thing, ARTICLE_TYPE));
  const likeness = likenessTo(page.meta("og:title") ?? page.title ?? "");
  const top = best(articles.map((thing) => ({ thing, score: likeness(textOf(thing.headline ?? thing.name) ?? "") })));
  return top && (articles.length < 3 || top.score > 0.3) ? top.thing : undefined;
}

/**
 * Reads a page's headline, authors, dates and text, with no selectors. It gives `undefined` for what is plainly no
 * article: a response that is not HTML, or a page that only lists other pages.
 *
 * ```ts
 * const article = extractArticle({ url, body });
 * console.log(article?.title, article?.authors, article?.published);
 * ```
 */
export function extractArticle(source: Source, options?: ArticleOptions): Article | undefined;
/** As a callback: `pages.map(extractArticle)`. */
export function extractArticle(source: Source): Article | undefined;
export function extractArticle(source: Source, options: ArticleOptions = {}): Article | undefined {
  if (!isHtml(source)) return undefined;
  // It comes first because it refuses a page that is too large before parsing it.
  const markdown = toMarkdown(source, options);
  const page = new Page(source, options);
  const article = declaredArticle(page);
  const headline = headlineOf(page, textOf(article?.headline ?? article?.name));
  const regions = new Regions(page.layout, headline.box);
  if (!article && isListing(page, regions)) return undefined;
  const { published, modified } = datesOf(page, regions, article);
  const facts = {
    title: headline.text ?? null,
    authors: authorsOf(page, regions, article),
    published: published ?? null,
    modified: modified ?? null,
    language: page.language ?? null,
    image: imageOf(page, regions, page.things.imagesOf(article), headline.text) ?? null,
  };
  return { ...detached(facts), markdown };
}
