import type { Kind } from "@crawl/html/references";

/** One of the site's own URLs. The facts of markup are `null` for a file, a redirect or a failure. */
export interface PageRow {
  url: string;
  /** Its own answer, before any redirect; `null` if there was none. */
  status: number | null;
  type: string | null;
  /** Where its redirects end. */
  redirect: string | null;
  title: string | null;
  description: string | null;
  heading: string | null;
  language: string | null;
  canonical: string | null;
  noindex: boolean;
  indexable: boolean;
  inSitemap: boolean;
  /** How many other pages refer to it. For an HTML page only links and frames count. */
  inlinks: number;
  /** The fewest links from a start page, or `null` if none lead here. */
  clicks: number | null;
}

/** A reference from a page or a stylesheet. */
export interface LinkRow {
  from: string;
  /** Without its fragment. */
  url: string;
  text: string;
  kind: Kind;
  /** The answer at the end of any redirects; `null` if there was none, or if it was not checked. */
  status: number | null;
}

/** A lost address, and the page that seems to have taken its place. */
export interface Redirect {
  from: string;
  to: string;
}
