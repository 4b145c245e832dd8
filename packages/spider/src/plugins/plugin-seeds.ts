import type { Extension } from "@crawl/core";
import { NOTHING_TO_START_FROM } from "../options/check-options.ts";
import { optionError } from "../options/option-error.ts";

/** For a spider with no start URLs: the pages that plugins add are its start URLs. If they add none, the run fails. */
export const pluginSeeds: Extension = {
  name: "plugin-seeds",
  newLinksOnly: true,
  pagesOnly: true,
  admit: (request) => (request.from === undefined && !request.redirects ? { seed: true, ...request } : undefined),
  afterCrawl({ reason, stats: { failed, skipped, requests } }) {
    if (reason === "no-pages" && requests + failed + Object.keys(skipped).length === 0)
      throw optionError(NOTHING_TO_START_FROM);
  },
};
