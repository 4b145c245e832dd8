import type { Result, Verdict } from "@crawl/core";
import type { Collected } from "../collect/collector.ts";

/** A log-in page links to a few others, such as its terms and a page for a forgotten password. */
const FEW_PAGES = 20;
/** Single sign-on often asks for a name first, with no password field. */
const LOGIN_PATH = /\/(?:(?:log|sign)[-_]?[io]n|sso|saml2?|authorize)(?:\.\w+)?(?:\/|$)/i;
const LOGIN_WORDS = /\b(?:log|sign)[- ]?[io]n\b/i;

/** The log-in page that stands in a start page's place, if one does. `pages` is how many the crawl has read. */
async function loginPageAt(start: number, { records, urls }: Collected, pages: number): Promise<string | undefined> {
  const { end = start } = (await records.get("visit", start)) ?? {};
  const page = await records.get("page", end);
  const [isRedirected, hasLoginPath] = [end !== start, LOGIN_PATH.test(new URL(urls.at(end)).pathname)];
  if (!page || !(page.asksPassword || (isRedirected && hasLoginPath))) return undefined;
  // The address that no site has led to this page too.
  const isEverywhere = [...(await records.all("missing")).values()].includes(page.content);
  const hidesSite = isRedirected && pages <= FEW_PAGES;
  // A home page may well have a box to log in with, so a password field alone does not make a log-in page.
  const isNamedSo = hasLoginPath || LOGIN_WORDS.test(`${page.title} ${page.heading}`);
  const isWall = isNamedSo || pages === 1 ? isEverywhere || hidesSite : isEverywhere && hidesSite;
  return isWall ? urls.at(end) : undefined;
}

/** Fails an audit whose start pages all led to a log-in, since it has seen nothing of the site. */
export async function loginWall(collected: Collected, { stats }: Result): Promise<Verdict | undefined> {
  let page: string | undefined;
  for (const start of (await collected.records.all("start")).keys()) {
    page = await loginPageAt(start, collected, stats.pages);
    if (!page) return undefined;
  }
  const advice = "Log in with --login, or give a session with --cookies or --header.";
  return page
    ? {
        reason: "login-required",
        failure: `The site sends visitors to a log-in at ${page}, so it was not audited. ${advice}`,
      }
    : undefined;
}
