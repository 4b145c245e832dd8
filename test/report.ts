import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { find } from "./programs.ts";
import { onCleanup } from "./support.ts";

/** The groups, strings and rows that a report's script is given. */
export const dataOf = (path) => JSON.parse(/type="application\/json">([^<]*)/.exec(readFileSync(path, "utf8"))[1]);

/** Opens a report in Chromium. `page.troubles` has any error, dialog, or request for something else. */
export async function openReport(path, options = {}) {
  const browser = await chromium.launch({ executablePath: find("chromium") });
  onCleanup(() => browser.close());
  const page = await browser.newPage(options);
  const url = pathToFileURL(path).href;
  const troubles = [];
  for (const event of ["pageerror", "dialog", "console"]) page.on(event, () => troubles.push(event));
  page.on("request", (request) => request.url() === url || troubles.push(request.url()));
  await page.goto(url);
  return Object.assign(page, { troubles });
}
