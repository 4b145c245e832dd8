import { types } from "node:util";
import type { Request } from "@crawl/core";
import type { Page } from "playwright-core";
import { browserError, firstLine } from "./errors.ts";

const KINDS = ["image", "font", "media", "stylesheet", "script", "xhr"] as const;

/** What is done to a page before it is read. A request's `render` overrides each of these. */
export interface Steps {
  /** A CSS selector. A page is read as soon as it matches, and fails if it never does. Default: none. */
  waitFor?: string;
  /** The name of one of the `actions`. Default: none. */
  action?: string;
  /** A selector of what to click, until it is gone or nothing more comes. Default: none. */
  click?: string;
  /** Whether the page is scrolled until nothing more comes. Default: false. */
  scroll?: boolean;
}

// Playwright's types name these. With them, they compile in a program that lacks the DOM's types.
declare global {
  interface Node {}
  interface HTMLElement {}
  interface SVGElement {}
  interface HTMLElementTagNameMap {}
}

/** `tab` is Playwright's page. As a method, it may be annotated with the `Page` of another version of Playwright. */
type Action = { run(tab: Page, request: Request): unknown }["run"];

/** A JSON response that a page's script fetched. */
export interface Captured {
  url: string;
  method: string;
  status: number;
  /** The body as text, and as the value that it stands for. */
  text: string;
  json: unknown;
}

export interface BrowserOptions extends Steps {
  /** Whether pages are rendered unless their request says otherwise. Default: false. */
  all?: boolean;
  /** Renders only the pages whose items or links that changes, unless their request says otherwise. Default: false. */
  auto?: boolean;
  /** A regular expression for the URLs whose JSON is kept in `page.captured`, if a script fetches it. Default: none. */
  capture?: RegExp | string;
  /** Whether a rendered page has a PNG of itself in `page.picture`. Default: false. */
  picture?: boolean;
  /** Functions that work on Playwright's page once it has loaded, by the names that `action` takes. Default: none. */
  actions?: Record<string, Action>;
  /** The most clicks and scrolls on one page. Default: 100. */
  maxSteps?: number;
  /** The browser's path, or its name on PATH. Default: `CRAWL_BROWSER`, or else an installed Chromium, Chrome or Edge. */
  executablePath?: string;
  /** How many pages are open at once. Default: 4. */
  poolSize?: number;
  /** What pages may not load; `xhr` covers `fetch` too. Default: `media`, and without `picture` also `image` and `font`. */
  block?: readonly (typeof KINDS)[number][];
  /** For rendering one page, from when it gets its place in the pool. Default: 30,000. */
  timeoutMs?: number;
  /** The longest wait after the load event for a page's requests, up to half of `timeoutMs`. Default: 3,000. */
  settleMs?: number;
  /** The largest rendered page, and the most that it may capture, unless its request has a limit. Default: 32 MiB. */
  maxBytes?: number;
  /** Whether Chromium's sandbox is used. Default: true, except for root, for whom it cannot start. */
  sandbox?: boolean;
}

type Optional = keyof Steps | "executablePath";
export type Settings = Required<Omit<BrowserOptions, Optional | "capture">> &
  Pick<BrowserOptions, Optional> & { capture?: RegExp };

/** A timer fires at once if it is set for longer. */
const LONGEST_MS = 2 ** 31 - 1;

function check(isGood: boolean, name: string, wanted: string, value: unknown): void {
  if (!isGood) throw browserError("CRAWL_BAD_OPTION", `${name} must be ${wanted}, not "${String(value)}".`);
}

function patternOf(capture: BrowserOptions["capture"]): RegExp | undefined {
  const isPattern = typeof capture === "string" || types.isRegExp(capture);
  check(capture === undefined || isPattern, "capture", "a regular expression", capture);
  try {
    return capture === undefined ? undefined : new RegExp(capture);
  } catch (error) {
    throw browserError("CRAWL_BAD_OPTION", `capture must be a regular expression: ${firstLine(error)}`, error);
  }
}

/** Checks the options and fills in their defaults. */
export function settingsOf({
  all = false,
  auto = false,
  capture,
  picture = false,
  waitFor,
  action,
  click,
  scroll,
  actions = {},
  maxSteps = 100,
  executablePath,
  poolSize = 4,
  block = picture ? ["media"] : ["image", "font", "media"],
  timeoutMs = 30_000,
  settleMs = 3000,
  maxBytes = 32 * 2 ** 20,
  sandbox = process.getuid?.() !== 0,
}: BrowserOptions): Settings {
  check(Number.isInteger(poolSize) && poolSize >= 1, "poolSize", "a whole number, 1 or more", poolSize);
  check(maxSteps >= 1, "maxSteps", "a number, 1 or more", maxSteps);
  check(timeoutMs >= 1, "timeoutMs", "a number, 1 or more", timeoutMs);
  check(settleMs >= 0, "settleMs", "a number, 0 or more", settleMs);
  check(maxBytes >= 1, "maxBytes", "a number, 1 or more", maxBytes);
  const isKnown = Array.isArray(block) && block.every((kind) => KINDS.includes(kind));
  check(isKnown, "block", `a list of some of ${KINDS.join(", ")}`, block);
  for (const [name, run] of Object.entries(actions))
    check(typeof run === "function", `actions.${name}`, "a function", run);
  if (auto && picture)
    throw browserError(
      "CRAWL_BAD_OPTION",
      "Screenshots need every page in the browser. Leave out auto (--render-auto).",
    );
  timeoutMs = Math.min(timeoutMs, LONGEST_MS);
  const limits = { maxSteps, poolSize, timeoutMs, settleMs, maxBytes };
  const results = { capture: patternOf(capture), picture };
  const settings = {
    all: all && !auto,
    auto,
    waitFor,
    action,
    click,
    scroll,
    actions,
    executablePath,
    block,
    sandbox,
    ...results,
    ...limits,
  };
  stepsOf({}, settings);
  return settings;
}

/** The checked steps for a request: its own, and for the rest those of the options. */
export function stepsOf({ render }: Pick<Request, "render">, settings: Settings): Steps {
  const {
    waitFor = settings.waitFor,
    action = settings.action,
    click = settings.click,
    scroll = settings.scroll,
    ...others
  } = (typeof render === "object" && render) || {};
  for (const name of Object.keys(others))
    check(name === "left" || name === "stays", "A key of render", "waitFor, action, click or scroll", name);
  const names = Object.keys(settings.actions);
  const wanted = `the name of one of the browser's actions (${names.join(", ") || "it has none"})`;
  check(!action || names.includes(action), "action", wanted, action);
  check(!click || typeof click === "string", "click", "a selector", click);
  return { waitFor, action, click, scroll };
}
