import type { Extension } from "@crawl/core";
import { NOTHING_TO_START_FROM } from "../options/check-options.ts";
import { optionError } from "../options/option-error.ts";

/** For a spider with no start URLs of its own: fails the run if no plugin added any either. */
export const seedCheck: Extension = {
  name: "seed-check",
  afterCrawl({ reason, stats: { failed, skipped, requests } }) {
    if (reason === "no-pages" && requests + failed + Object.keys(skipped).length === 0)
      throw optionError(NOTHING_TO_START_FROM);
  },
};
