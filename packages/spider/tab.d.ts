// Written by hand, since a compiler would drop the directive below.

// The import fails where the optional @crawl/browser is not installed, and no action can run there.
// @ts-ignore
export type { Page as Tab } from "playwright-core";

// Playwright's types name these. With them, they compile in a program that lacks the DOM's types.
declare global {
  interface Node {}
  interface HTMLElement {}
  interface SVGElement {}
  interface HTMLElementTagNameMap {}
}
