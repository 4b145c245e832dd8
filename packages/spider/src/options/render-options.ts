import type { Request } from "@crawl/core";

declare module "@crawl/core" {
  interface RequestOptions {
    /** Renders the page in Chromium, which needs @crawl/browser. Default: as the spider's `render` says. */
    render?: boolean | { waitFor?: string; action?: string; click?: string; scroll?: boolean };
  }
}

/** `tab` is Playwright's page. Annotate it with that package's `Page` to have it checked. */
// biome-ignore lint/suspicious/noExplicitAny: Playwright is optional, and its types need the DOM's
type Action = (tab: any, request: Request) => unknown;

/** The options of @crawl/browser, repeated so that a program compiles without it. */
export interface RenderOptions {
  /** Whether every page is rendered, rather than only rules and requests with `render`. Default: true. */
  all?: boolean;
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
  /** What pages may not load; `xhr` covers `fetch` too. Default: `image`, `font` and `media`. */
  block?: readonly ("image" | "font" | "media" | "stylesheet" | "script" | "xhr")[];
  /** For rendering one page. Default: the spider's `timeoutMs`. */
  timeoutMs?: number;
  /** The longest wait after the load event for a page's requests. Default: 3,000. */
  settleMs?: number;
  /** The largest rendered page. Default: 32 MiB. */
  maxBytes?: number;
  /** Whether Chromium's sandbox is used. Default: true, except for root. */
  sandbox?: boolean;
}
