import type { SitemapWarning } from "../entry.ts";
import type { SitemapDocument } from "../read/document.ts";

/** How deep indexes may nest by default. */
export const MAX_INDEX_DEPTH = 10;
/** The names that generators give a sitemap, commonest first. The last two are tried only at a site's root. */
const USUAL_NAMES = ["sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "wp-sitemap.xml"];
const ROOT_NAMES = [...USUAL_NAMES, "sitemap.xml.gz", "sitemap.txt"];
/** Start URLs in more folders than this are a list of pages, not of a site's sections, so only the first is searched. */
const MAX_FOLDERS = 3;

/** A search for a site's sitemaps. It takes the first at the root, and the first in each start URL's folder. */
interface Search {
  site: string;
  /** The URLs still to try in the place that is being searched. */
  guesses: string[];
  /** The folders to search afterwards. */
  folders?: string[];
  found?: boolean;
}

/** One document to fetch, with all that is needed to go on from it. It is JSON. */
export interface Step {
  url: string;
  /** Named by the user; a site's robots.txt; one of the usual paths; or listed by another document. */
  role: "named" | "robots" | "guess" | "listed";
  /** How many indexes led here. */
  depth: number;
  search?: Search;
}

/** What follows from a step, besides its entries. */
export interface Outcome {
  warnings: SitemapWarning[];
  next?: Step;
  /** Set when a site's search has ended with nothing. */
  notFound?: SitemapWarning;
}

const warning = (url: string, message: string, incomplete = true): SitemapWarning => ({ url, message, incomplete });

/** Steps are stored and printed, so they hold no user name or password. */
function toAddress(address: string | URL): URL {
  const url = URL.canParse(String(address)) ? new URL(address) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    const shown = String(address).replace(/[^/]*@/, "");
    throw new TypeError(`Cannot look for sitemaps at "${shown}": give a full URL, such as https://example.com`);
  }
  url.username = url.password = "";
  return url;
}

/** `/docs`, `/docs/` and `/docs/index.html` are all in `/docs/`. */
function folderOf(site: string): URL {
  const { pathname, origin } = new URL(site);
  return new URL(`${origin}${pathname.replace(/\/(?:[^/]*\.[a-z]\w*)?$/i, "")}/`);
}

/** The first step for each address's site. Those of one site share one search, which covers their folders. */
export function siteSteps(addresses: readonly (string | URL)[]): Step[] {
  const folders = new Map<string, Set<string>>();
  const steps = addresses.map(siteStep);
  for (const { url, search } of steps) {
    const known = folders.get(url) ?? new Set();
    if (known.size <= MAX_FOLDERS) for (const folder of search?.folders ?? []) known.add(folder);
    folders.set(url, known);
  }
  for (const { url, search } of steps) {
    const all = [...(folders.get(url) ?? [])];
    if (search && all.length <= MAX_FOLDERS) search.folders = all;
  }
  return steps;
}

/** The first step for a site, from the address of any page on it. */
function siteStep(address: string | URL): Step {
  const site = toAddress(address).href;
  const folder = folderOf(site);
  const guesses = ROOT_NAMES.map((name) => `${folder.origin}/${name}`);
  const folders = folder.pathname === "/" ? [] : [folder.href];
  return { url: `${folder.origin}/robots.txt`, role: "robots", depth: 0, search: { site, guesses, folders } };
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
  const next = nextGuess(search);
  if (next || search.found) return { warnings: [], next };
  const { pathname } = folderOf(search.site);
  const places = `${ROOT_NAMES.map((name) => `/${name}`).join(", ")}${pathname === "/" ? "" : `, or under ${pathname}`}`;
  const message = `No sitemap was found for ${search.site}, in its robots.txt or at ${places}`;
  return { warnings: [], notFound: warning(search.site, message, false) };
}

function nextGuess(search: Search): Step | undefined {
  const [url, ...guesses] = search.guesses;
  if (url) return { url, role: "guess", depth: 0, search: { ...search, guesses } };
  const [folder, ...folders] = search.folders ?? [];
  return folder ? nextGuess({ ...search, guesses: USUAL_NAMES.map((name) => folder + name), folders }) : undefined;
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
  if (format === "sitemap" || count > 0)
    return { warnings, next: step.search && nextGuess({ ...step.search, guesses: [], found: true }) };
  if (role === "guess" && !document.broken) return afterAbsence(step);
  if (step.search) return { ...afterAbsence(step), warnings };
  if (format === "robots") return { warnings: [...warnings, warning(url, `${url} lists no sitemap`, false)] };
  if (format !== "html" || role !== "named") return { warnings };
  const next = siteStep(url);
  if (next.search) next.search.guesses = next.search.guesses.filter((guess) => guess !== url);
  return { next, warnings: /\.(?:xml|gz|txt)$/i.test(new URL(url).pathname) ? warnings : [] };
}
