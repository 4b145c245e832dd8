import type { Extension } from "@crawl/core";
import { isShell } from "@crawl/html";

/** For a crawl without rendering: says once that a page is empty until its scripts have run. */
export const shellWarning: Extension = {
  name: "shell-warning",
  setup({ logger }) {
    let hasWarned = false;
    return {
      on: {
        page({ page }) {
          if (hasWarned || page.request.render !== undefined || !isShell(page)) return;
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
