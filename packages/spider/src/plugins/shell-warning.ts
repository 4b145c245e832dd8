import type { Extension, Page } from "@crawl/core";
import { isShell } from "@crawl/html";

/** A page this small is always looked at. Most shells are, and it costs next to nothing. */
const SMALL_BYTES = 4096;
/** Of a section's other pages, this many are looked at, and then one in this many. */
const SAMPLE = 20;
const MAX_SECTIONS = 10_000;
/** A URL's origin and first folder. */
const SECTION = /^[^/]*\/\/[^/]*\/(?:[^/?#]*\/)?/;

/** The pages of a section are mostly alike, and looking at them all would slow a crawl by a twentieth. */
function sampler(): (page: Page) => boolean {
  const counts = new Map<string, number>();
  return ({ url, body, emptyFields }) => {
    if (body.length <= SMALL_BYTES || emptyFields?.length) return true;
    const section = SECTION.exec(url)?.[0] ?? "";
    const count = counts.get(section) ?? 0;
    if (counts.size >= MAX_SECTIONS) counts.clear();
    counts.set(section, count + 1);
    return count < SAMPLE || count % SAMPLE === 0;
  };
}

/** For a crawl without rendering: says once that a page is empty until its scripts have run. */
export const shellWarning: Extension = {
  name: "shell-warning",
  setup({ logger }) {
    const isSampled = sampler();
    let hasWarned = false;
    return {
      on: {
        page({ page }) {
          if (hasWarned || page.request.render !== undefined || !isSampled(page) || !isShell(page)) return;
          hasWarned = true;
          const advice = "To run them where it matters, add --render-auto (render: { auto: true }).";
          logger.warn(`${page.url} is an empty shell until its scripts run, and other pages may be too. ${advice}`, {
            url: page.url,
          });
        },
      },
    };
  },
};
