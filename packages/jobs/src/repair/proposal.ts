import type { LearnedSelector, Sample } from "@crawl/extract";
import type { Conversions } from "../read/reader.ts";
import type { ItemSpec } from "../read/spec.ts";
import { type Repair, selectorIn, selectorsIn } from "./repairs.ts";

/** What was learned from a held run. */
export interface Proposal {
  /** Sentences about the selectors that have stopped working. */
  findings: string[];
  /** There are none unless every such selector has a replacement that fits. */
  repairs: Repair[];
}

const LEAST_SHARE = 0.9;
/** Fewer values than this may agree by chance. */
const LEAST_ITEMS = 3;

const fits = ({ matched, total }: LearnedSelector): boolean => total >= LEAST_ITEMS && matched / total >= LEAST_SHARE;

function findingOf(field: string | undefined, learned: LearnedSelector): string {
  const name = field ?? "--each";
  const { selector, matched, total } = learned;
  const fit =
    field === undefined
      ? `finds ${matched} of the last ${total} items`
      : `gives the last values on ${matched} of ${total} items`;
  return `${name}: \`${selector}\` ${fit}${fits(learned) ? "" : ", which is too few for --repair"}.`;
}

/** Learns replacements for the selectors in use. `written` is the job's own spec, before any earlier repair. */
export async function propose(
  samples: Sample[],
  { written, used }: { written: ItemSpec; used: ItemSpec },
  conversions: Conversions,
): Promise<Proposal> {
  const { learnSelectors } = await import("@crawl/extract");
  const learned = learnSelectors(samples, { ...selectorsIn(used), conversions });
  const broken: [field: string | undefined, learned: LearnedSelector | undefined][] = Object.entries(
    learned?.fields ?? {},
  );
  if (!learned || learned.each) broken.unshift([undefined, learned?.each]);
  const repairs = broken.flatMap(([field, found]) => {
    const replaces = selectorIn(written, field);
    return found && fits(found) && replaces !== undefined ? [{ field, replaces, ...found }] : [];
  });
  const lost = broken.flatMap(([field, found]) => (found ? [] : [field ?? "--each"]));
  return {
    findings: [
      ...broken.flatMap(([field, found]) => (found ? findingOf(field, found) : [])),
      ...(lost.length > 0 ? [`No selector gives the last values of ${lost.join(", ")}.`] : []),
    ],
    repairs: repairs.length === broken.length ? repairs : [],
  };
}
