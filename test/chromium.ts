import { chromium } from "playwright-core";
import { find } from "./programs.ts";

/** Keeps a Chromium open for the tests of the enclosing block, to compare with. The result has its `tab`. */
export function useChromium() {
  const opened = {};
  beforeAll(async () => {
    opened.browser = await chromium.launch({ executablePath: find("chromium"), timeout: 120_000 });
    opened.tab = await opened.browser.newPage();
  }, 120_000);
  afterAll(() => opened.browser?.close());
  return opened;
}
