import type { SitemapWarning } from "../entry.ts";
import type { SitemapDocument } from "../read/document.ts";

/** How deep indexes may nest by default. */
export const MAX_INDEX_DEPTH = 10;
const USUAL_PATHS = ["/sitemap.xml", "/sitemap_index.xml", "/sitemap.xml.gz", "/sitemap.txt"];

/** One document to fetch, with all that is needed to go on from it. It is JSON. */
export interface Step {
  url: string;
  /** Named by the user; a site's robots.txt; one of the usual paths; or listed by another document. */
  role: "named" | "robots" | "guess" | "listed";
  /** How many indexes led here. */
  depth: number;
  /** While a site is searched for a sitemap: its address, and the URLs still to try. */
  search?: { site: string; guesses: string[] };
}

/** What follows from a step, besides its entries. */
export interface Outcome {
  warnings: SitemapWarning[];
  next?: Step;
  /** Set when a site's search has ended with nothing. */
  notFound?: SitemapWarning;
}

const warning = (url: string, message: string, incomplete = true): SitemapWarning => ({ url, message, incomplete });

function toAddress(address: string | URL): URL {
  const url = URL.canParse(String(address)) ? new URL(address) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new TypeError(`Cannot look for sitemaps at "${address}": give a full URL, such as https://example.com`);
}

/** The first step for a site, whatever path its address has. */
export function siteStep(address: string | URL): Step {
  const site = toAddress(address).href;
  const guesses = USUAL_PATHS.map((path) => new URL(path, site).href);
  return { url: new URL("/robots.txt", site).href, role: "robots", depth: 0, search: { site, guesses } };
}

/** The first step for a bare address, a robots.txt or a sitemap. */
export function firstStep(address: string | URL): Step {
  const url = toAddress(address);
  return url.pathname === "/" && !url.search ? siteStep(url) : { url: url.href, role: "named", depth: 0 };
}

export const isRobots = ({ role, url }: Step): boolean =>
  role === "robots" || (role === "named" && new URL(url).pathname === "/robots.txt");

/** Whether a status only says that the step's guess was wrong. */
export const isAbsent = (step: Step, status: number): boolean =>
  step.search !== undefined && status >= 400 && status < 500 && status !== 408 && status !== 429;

/** The step for a sitemap that `document` lists. */
export const childStep = (step: Step, document: SitemapDocument, url: string): Step => ({
  url,
  role: "listed",
  depth: document.format === "robots" ? step.depth : step.depth + 1,
});

export const tooDeep = (url: string, maxIndexDepth: number): SitemapWarning =>
  warning(
    url,
    `${url} lists sitemaps more than ${maxIndexDepth} indexes deep, which were left out (raise maxIndexDepth, or a spider's sitemapMaxIndexDepth)`,
  );

/** Goes on with a site's search, after a step that found nothing. */
export function afterAbsence({ search }: Step): Outcome {
  if (!search) return { warnings: [] };
  const { site } = search;
  const [url, ...guesses] = search.guesses;
  if (url) return { warnings: [], next: { url, role: "guess", depth: 0, search: { site, guesses } } };
  const message = `No sitemap was found for ${site}, in its robots.txt or at ${USUAL_PATHS.join(", ")}`;
  return { warnings: [], notFound: warning(site, message, false) };
}

/** After a step that was given up on. A server that does not answer at all is spared further guesses. */
export function afterFailure(step: Step, reason: string, answered: boolean): Outcome {
  const warnings = [warning(step.url, `${step.url} could not be read, so pages may be missing: ${reason}`)];
  return answered || step.role === "robots" ? { ...afterAbsence(step), warnings } : { warnings };
}

/** After a document that was read to its end, and had `count` entries. */
export function afterReading(step: Step, document: SitemapDocument, count: number): Outcome {
  const { format, warnings } = document;
  const { url, role } = step;
  if (format === "sitemap" || count > 0) return { warnings };
  if (role === "guess" && !document.broken) return afterAbsence(step);
  if (step.search) return { ...afterAbsence(step), warnings };
  if (format === "robots") return { warnings: [...warnings, warning(url, `${url} lists no sitemap`, false)] };
  if (format !== "html" || role !== "named") return { warnings };
  const next = siteStep(url);
  if (next.search) next.search.guesses = next.search.guesses.filter((guess) => guess !== url);
  return { next, warnings: /\.(?:xml|gz|txt)$/i.test(new URL(url).pathname) ? warnings : [] };
}
