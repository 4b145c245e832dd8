import type { Request } from "@crawl/core";
import type { Tab } from "#tab";

declare module "@crawl/core" {
  interface RequestOptions {
    /** Renders the page in Chromium, which needs @crawl/browser. Default: as the spider's `render` says. */
    render?: boolean | { waitFor?: string; action?: string; click?: string; scroll?: boolean };
  }
  interface Response {
    /** With `capture`, the JSON that a rendered page's scripts fetched, in the order in which they asked for it. */
    captured?: { url: string; method: string; status: number; text: string; json: unknown }[];
  }
  interface Page {
    /** A handler may name here what it looked for in vain. `auto` then goes by this, and not by its items' empty values. */
    emptyFields?: readonly string[];
  }
}

/** `tab` is Playwright's page. As a method, it may be annotated with the `Page` of another version of Playwright. */
type Action = { run(tab: Tab, request: Request): unknown }["run"];

/** The options of @crawl/browser, repeated so that a program compiles without it. */
export interface RenderOptions {
  /** Whether every page is rendered, rather than only rules and requests with `render`. Default: true. */
  all?: boolean;
  /** Renders only the pages whose items or links that changes, in place of `all`. Default: false. */
  auto?: boolean;
  /** A regular expression for the URLs whose JSON is kept in `page.captured`, if a script fetches it. Default: none. */
  capture?: RegExp | string;
  /** A folder for a PNG of each rendered page, whose items name it as `screenshot`. Default: none. */
  screenshots?: string;
  /** A CSS selector to wait for. Default: none. */
  waitFor?: string;
  /** A selector of what to click, until it is gone or nothing more comes. Default: none. */
  click?: string;
  /** Whether pages are scrolled until nothing more comes. Default: false. */
  scroll?: boolean;
  /** The most clicks and scrolls on one page. Default: 100. */
  maxSteps?: number;
  /** Functions that work on a page once it has loaded. A rule or request names one with `render: { action }`. */
  actions?: Record<string, Action>;
  /** The action for pages that name none. Default: none. */
  action?: string;
  /** Default: CRAWL_BROWSER, or the Chromium on PATH. */
  executablePath?: string;
  /** How many pages are open at once. Default: 4. */
  poolSize?: number;
  /** What pages may not load; `xhr` covers `fetch` too. Default: `media`, and without `screenshots` also `image` and `font`. */
  block?: readonly ("image" | "font" | "media" | "stylesheet" | "script" | "xhr")[];
  /** For rendering one page. Default: the spider's `timeoutMs`. */
  timeoutMs?: number;
  /** The longest wait after the load event for a page's requests. Default: 3,000. */
  settleMs?: number;
  /** The largest rendered page, and the most that it may capture. Default: 32 MiB. */
  maxBytes?: number;
  /** Whether Chromium's sandbox is used. Default: true, except for root. */
  sandbox?: boolean;
}
