import type { Context, Extension, Match, Page, RequestInit, Route, Rule } from "@crawl/core";
import { isHtml } from "@crawl/html";
import type { Link, LinkExtractor } from "../extract/link-extractor.ts";
import { type PageLinks, pageLinks } from "./page-links.ts";

/** A rule for links. A `LinkExtractor` in its `match` finds links of its own; other matches filter the usual ones. */
export interface LinkRule extends Rule {
  /** Filters or rewrites the links that this rule took from a page. Later rules may take what it leaves out. */
  processLinks?: (links: Link[], page: Page) => Iterable<Link> | Promise<Iterable<Link>>;
}

/** What `linkRules` takes. */
export interface LinkRulesOptions {
  /** For each URL, the first rule that matches wins. */
  rules: readonly LinkRule[];
}

type Extractor = Pick<LinkExtractor, "extract">;

interface CompiledRule {
  extractors: Extractor[];
  /** Its `matches` tests the rule's patterns and functions, but not its extractors. */
  route: Route;
  processLinks: LinkRule["processLinks"];
  renders: boolean;
}

// Not instanceof: the extractor may come from another copy of this package.
const isExtractor = (match: unknown): match is Extractor =>
  typeof (match as Partial<Extractor>)?.extract === "function";
const isRendered = (options: object): boolean => "render" in options && Boolean(options.render);
const flatten = (match: Match): Match[] => (Array.isArray(match) ? match.flatMap(flatten) : [match]);

/**
 * The page that a link leads to. A fragment such as `#/cart` or `#!cart` may be an app's route, so it is passed on. The
 * engine drops it, unless a plugin that renders pages keeps it.
 */
function pageOf(url: string): string {
  const hash = url.indexOf("#");
  return hash < 0 || url[hash + 1] === "/" || url[hash + 1] === "!" ? url : url.slice(0, hash);
}

/** A rule is matched against the URL without its fragment and, if pages are rendered, also with an app's route. */
function matches({ route, renders }: CompiledRule, url: string, page: Page): boolean {
  const hash = url.indexOf("#");
  if (hash < 0) return route.matches(url);
  return route.matches(url.slice(0, hash)) || ((renders || isRendered(page.request)) && route.matches(pageOf(url)));
}

function compile({ processLinks, ...rule }: LinkRule, context: Context): CompiledRule {
  const all = rule.match === undefined ? [] : flatten(rule.match);
  const extractors = (all as unknown[]).filter(isExtractor);
  const others = all.filter((match) => !isExtractor(match));
  const match = extractors.length === 0 ? rule.match : others.length ? others : () => false;
  return { extractors, route: context.route({ ...rule, match }), processLinks, renders: isRendered(rule) };
}

async function processed(
  links: Link[],
  page: Page,
  processLinks: NonNullable<LinkRule["processLinks"]>,
): Promise<Iterable<Link>> {
  const copies = links.map((link) => ({ ...link }));
  const result = await processLinks(copies, page);
  if (!result) throw new TypeError(`processLinks returned nothing for ${page.url}; return the links to follow, or []`);
  return result;
}

async function applyRules(page: Page, rules: CompiledRule[], { followable: usual, files }: PageLinks): Promise<void> {
  const requests: RequestInit[] = [];
  const taken = new Set<string>();
  /** Why each URL is not followed, so far. */
  const left = new Map<string, string>();
  const leave = (links: Link[], reason: string) => {
    for (const { url } of links) left.set(pageOf(url), reason);
  };
  for (const url of files) left.set(pageOf(url), "extension");
  leave(usual, "no-rule");

  for (const rule of rules) {
    const links = rule.extractors
      .flatMap((extractor) => extractor.extract(page))
      .concat(usual.filter(({ url }) => matches(rule, url, page)))
      .filter(({ url }) => !taken.has(pageOf(url)));
    leave(links, "filtered");
    const chosen = rule.processLinks ? await processed(links, page, rule.processLinks) : links;
    for (const { url: written, text, nofollow } of chosen) {
      const url = pageOf(written);
      if (taken.has(url)) continue;
      taken.add(url);
      const request = rule.route.toRequest({ url, meta: { link: { text, nofollow } } });
      if (request) {
        requests.push(request);
        left.delete(url);
      } else left.set(url, "filtered");
    }
  }

  page.follow(requests);
  for (const reason of new Set(left.values())) {
    const urls = [...left.keys()].filter((url) => left.get(url) === reason);
    page.skip(urls, reason);
  }
}

/** Whether a rule makes of each link a plain request for that same URL. Any other option might give it another key. */
const isPlain = ({ match = [], ...options }: LinkRule): boolean =>
  !flatten(match).some(isExtractor) &&
  Object.keys(options).every((name) => ["handler", "errorHandler", "follow", "priority"].includes(name));

/** Most of a page's links lead to pages that are queued already. These are counted, once each, and left out. */
function withoutRepeats({ skipIfQueued }: Page, links: PageLinks): PageLinks {
  if (!skipIfQueued) return links;
  const isRepeat = new Map<string, boolean>();
  const followable = links.followable.filter((link) => {
    const url = pageOf(link.url);
    if (!isRepeat.has(url)) isRepeat.set(url, skipIfQueued(url));
    return !isRepeat.get(url);
  });
  return { followable, files: links.files };
}

/**
 * Follows the links of start pages, and of pages whose rule follows. A link that is not followed is reported as
 * skipped: `no-rule`, `extension` or `filtered`.
 *
 * ```ts
 * engine.use(linkRules({ rules: [{ match: /\/category\// }, { match: /\/p\//, handler: "product" }] }));
 * ```
 */
export function linkRules({ rules }: LinkRulesOptions): Extension {
  return {
    name: "link-rules",
    newLinksOnly: true,
    skipReasons: { filtered: { chosen: true }, "no-rule": { chosen: true } },
    setup(context) {
      const compiled = rules.map((rule) => compile(rule, context));
      const arePlain = rules.every(isPlain);
      return {
        extract(page) {
          if (!(page.request.meta.follow ?? page.request.seed) || !isHtml(page)) return undefined;
          page.foundLinks ??= pageLinks(page);
          return applyRules(page, compiled, arePlain ? withoutRepeats(page, page.foundLinks) : page.foundLinks);
        },
      };
    },
  };
}
