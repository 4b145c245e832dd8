import type { Extension, Page } from "@crawl/core";
import { messageOf, optionError } from "../errors.ts";
import type { AnySpiderOptions } from "../job.ts";
import type { Conversions } from "../read/reader.ts";
import type { ItemSpec } from "../read/spec.ts";
import { propose } from "./proposal.ts";
import { flagOf, type Repair, repaired, selectorsIn, updateRepairs } from "./repairs.ts";
import { Sampler } from "./samples.ts";

/** A site's handler, with the plugin that looks after it. */
interface PageItems {
  parse: (page: Page) => Promise<unknown>;
  plugin: Extension;
  /** Whether the run that has just ended should be made again. */
  again?: () => boolean;
}

interface Settings extends Pick<AnySpiderOptions, "stateDir" | "startUrls" | "checks"> {
  repair: boolean | undefined;
  conversions: Conversions;
}

/** Why a job's selectors cannot be learned again, if they cannot. */
function obstacleOf({ field, each, extract }: ItemSpec, { stateDir }: Settings): string | undefined {
  if (stateDir === undefined) return "needs --state, which keeps the last run's values";
  if (!field && each === undefined) return "needs a --field or --each to repair";
  return extract === "rows" ? "cannot be used with --extract rows, which finds the rows anew on each page" : undefined;
}

/**
 * Adds repair to a site's handler, which `make` gives for any selectors. It remembers a sample of the items, adds what
 * it learns from them to a held run's failure, and with `repair` asks for another run with the new selectors.
 */
export async function withRepair(
  written: ItemSpec,
  make: (spec: ItemSpec) => Promise<PageItems>,
  settings: Settings,
): Promise<PageItems> {
  const { repair, conversions, startUrls = [] } = settings;
  const obstacle = obstacleOf(written, settings);
  if (repair && obstacle) throw optionError(`--repair ${obstacle}.`);
  if (repair && settings.checks === false) throw optionError("--repair mends a held run, and --no-checks holds none.");
  if (repair && !Array.isArray(startUrls))
    throw optionError("repair may crawl twice, so its startUrls must be an array.");
  let current = await make(written);
  if (obstacle) return current;
  let sampler: Sampler;
  /** Learned in the run before this one, which was held and so could not store them. */
  let learned: Repair[] = [];

  async function parse(page: Page): Promise<unknown> {
    const given = await current.parse(page);
    if (given) await sampler.note(page, [given].flat() as Record<string, unknown>[]);
    return given;
  }
  const plugin: Extension = {
    name: "repair",
    // Otherwise stdout would get the held run's items, and then the repaired ones.
    withhold: repair,
    async setup(context) {
      const { lasting, logger } = context;
      const isSecondRun = learned.length > 0;
      const repairs = await updateRepairs(lasting, written, learned);
      const used = repaired(written, repairs);
      if (isSecondRun || repairs.length > 0) current = await make(used);
      learned = [];
      sampler = new Sampler(lasting, selectorsIn(written));
      for (const made of repairs)
        logger.warn(
          `${made.field ?? "--each"} was repaired: \`${made.selector}\` is used in place of \`${made.replaces}\`, since it fit ` +
            `${made.matched} of ${made.total} items. Update the job with ${flagOf(made, written)}`,
        );
      return {
        ...(await current.plugin.setup?.(context)),
        async afterCrawl(result) {
          if (result.reason !== "held" || sampler.samples.length === 0) return;
          const proposal = await propose(sampler.samples, { written, used }, conversions).catch((error) =>
            logger.warn(`No new selector could be learned: ${messageOf(error)}`),
          );
          if (!proposal) return;
          if (repair && !isSecondRun) learned = proposal.repairs;
          if (learned.length > 0) logger.info(`${proposal.findings.join(" ")} Crawling again with the repair.`);
          const advice = !repair && proposal.repairs.length > 0 ? ["Update the job, or run it with --repair."] : [];
          result.failure = [result.failure, ...proposal.findings, ...advice].join(" ");
        },
      };
    },
    dispose: () => current.plugin.dispose?.(),
  };
  // The recipe stays that of the job as it is written, so that a repaired run is judged against the last good one.
  return { parse: Object.assign(parse, current.parse), plugin, again: () => learned.length > 0 };
}
