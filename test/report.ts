import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { useChromium } from "./chromium.ts";
import { onCleanup } from "./support.ts";

/** The groups, strings and rows that a report's script is given. */
export const dataOf = (path) => JSON.parse(/type="application\/json">([^<]*)/.exec(readFileSync(path, "utf8"))[1]);

/**
 * Keeps one Chromium open for the tests of the enclosing block, and gives a function that opens a report in it.
 * `page.troubles` has any error, dialog, or request for something else.
 */
export function useReports() {
  const chromium = useChromium();
  return async (path, options = {}) => {
    const page = await chromium.browser.newPage(options);
    onCleanup(() => page.close());
    const url = pathToFileURL(path).href;
    const troubles = [];
    for (const event of ["pageerror", "dialog", "console"]) page.on(event, (what) => troubles.push(`${event} ${what}`));
    page.on("request", (request) => request.url() === url || troubles.push(request.url()));
    await page.goto(url);
    return Object.assign(page, { troubles, texts: (selector) => page.locator(selector).allTextContents() });
  };
}
