import type { Context, Hooks, Result, Verdict } from "@crawl/core";
import { digest } from "../digest.ts";
import type { Evidence } from "./evidence.ts";
import {
  fieldWentEmpty,
  pagesSayTheSame,
  requiredIsEmpty,
  siteIsHidden,
  tooFewItems,
  tooManyGone,
} from "./findings.ts";
import { type Figures, figuresOf, type Tally } from "./tally.ts";

/** What holds a run back from being published. */
export interface CheckOptions {
  /** Holds a run whose table has fewer items. Default: none. */
  minItems?: number;
  /** Holds a run in which one of these fields is filled in under nine items in ten. Default: none. */
  require?: string | readonly string[];
  /** Holds a run in which more than this share of the last good run's items are gone. Default: 0.5. */
  maxGone?: number;
  /** Any text that describes the crawl's fields and scope. A run is only compared with one of the same. Default: `""`. */
  job?: string;
}

export interface VerdictOptions extends CheckOptions {
  /** Passes the run whatever the checks say. Later runs are compared with it. Default: false. */
  accept?: boolean;
}

/** Gives the reason to hold a run, in a sentence, or nothing. `before` is absent if there is no last good run. */
export type Check = (run: {
  now: Figures;
  before: Figures | undefined;
  result: Result;
}) => string | undefined | Promise<string | undefined>;

declare module "@crawl/core" {
  interface Provides {
    /** More checks that can hold a run. `--accept` and `--no-checks` apply to them too. */
    checks?: Record<string, Check>;
  }
  interface Stats {
    /** For each field, the share of the table's items that have a value in it. Only runs with checks or changes have it. */
    fill?: Record<string, number>;
  }
}

/** In the lasting storage, before a digest of the start URLs and the job. */
const LAST_GOOD = "last-good ";
/**
 * In the crawl's storage: `"on"` or `"accepted"`. A crawl that began with no checks has neither, and is not held, since it
 * may have published already.
 */
const MODE = "checks";
const ADVICE =
  "Nothing was published. Mend the job or wait for the site; or, if this is right, run again with --accept.";

type LastGood = Pick<Evidence, "table" | "items"> & { reached?: number };

const optionError = (message: string): Error => Object.assign(new Error(message), { code: "CRAWL_BAD_OPTION" });

export function checkOptions({
  minItems = 0,
  require = [],
  maxGone = 0,
  accept: _,
  job: __,
  ...rest
}: VerdictOptions): void {
  for (const name of Object.keys(rest)) throw optionError(`The checks have no option "${name}".`);
  if (!(minItems >= 0)) throw optionError(`minItems must be 0 or more, not ${minItems}.`);
  if (!(maxGone >= 0 && maxGone <= 1)) throw optionError(`maxGone must be from 0 to 1, not ${maxGone}.`);
  if ([require].flat().some((name) => typeof name !== "string"))
    throw optionError("require takes the names of fields.");
}

async function hasAny({ lasting }: Context, prefix: string): Promise<boolean> {
  for await (const _ of lasting.entries(prefix)) return true;
  return false;
}

/** The built-in checks, with the one that names the cause best first. */
function builtIn(options: CheckOptions, evidence: Evidence, last: LastGood | undefined, itemsBefore: number) {
  const { minItems = 0, require = [], maxGone = 0.5 } = options;
  const { table, changes } = evidence;
  // The pages that a run checked may be too few to show in the whole table, so they are compared by themselves too.
  const pairs: [Tally, Tally][] = last ? [[last.table, table]] : [];
  if (last && changes) pairs.push([changes.checked.before, changes.checked.now]);
  const first = (find: (before: Tally, now: Tally) => string | undefined) => () =>
    pairs.map((pair) => find(...pair)).find(Boolean);
  return {
    "too-many-gone": () => (evidence.items * 2 < itemsBefore ? tooManyGone(evidence, itemsBefore, maxGone) : undefined),
    "pages-say-the-same": first(pagesSayTheSame),
    "field-went-empty": first(fieldWentEmpty),
    "too-many-replaced": () => tooManyGone(evidence, itemsBefore, maxGone),
    "site-is-hidden": () => siteIsHidden(evidence, last?.reached ?? itemsBefore, maxGone),
    "min-items": () => tooFewItems(evidence, minItems),
    require: () =>
      [require]
        .flat()
        .map((name) => requiredIsEmpty(evidence, name))
        .find(Boolean),
  } satisfies Record<string, Check>;
}

/** Compares a run with the last good one, and makes it the last good one if it is published. */
export async function verdictHooks(
  context: Context,
  options: VerdictOptions,
  evidenceOf: (result: Result) => Evidence | Promise<Evidence>,
): Promise<Required<Pick<Hooks, "judge" | "afterCrawl">> & { onStart: (seeds: string) => void }> {
  const { storage, lasting, resumed } = context;
  // It is stored, since a run that was accepted and then killed may have published already.
  if (options.accept) storage.set(MODE, "accepted");
  else if (!resumed) storage.set(MODE, "on");
  let key: string;
  let judged: LastGood | undefined;
  let isIncremental = false;

  async function reasonToHold(evidence: Evidence, result: Result): Promise<string | undefined> {
    const { changes, items, table } = evidence;
    const last = await lasting.get<LastGood>(key);
    let itemsBefore = result.atLimit && !changes ? 0 : (last?.items ?? 0);
    // The first checked run of an older state folder still knows how many items it had.
    if (changes && !last && !(await hasAny(context, LAST_GOOD)))
      itemsBefore = items + changes.gone.items - changes.added;
    const run = {
      now: { ...figuresOf(table), items },
      before: last && { ...figuresOf(last.table), items: last.items },
      result,
    };
    const all: Record<string, Check> = {
      ...builtIn(options, evidence, last, itemsBefore),
      ...context.provided("checks"),
    };
    for (const check of Object.values(all)) {
      const reason = await check(run);
      if (reason) return reason;
    }
    return undefined;
  }
  return {
    onStart(seeds) {
      key = LAST_GOOD + digest(`${seeds} ${options.job ?? ""}`);
    },
    async judge(result): Promise<Verdict> {
      const evidence = await evidenceOf(result);
      judged = { table: evidence.table, items: evidence.items, reached: evidence.changes?.reached?.items };
      isIncremental = evidence.changes !== undefined;
      const reason = (await storage.get(MODE)) === "on" ? await reasonToHold(evidence, result) : undefined;
      const failure = reason && `The run was held. ${reason.replace(/[^.!?]$/, "$&.")} ${ADVICE}`;
      return { failure, stats: { fill: figuresOf(evidence.table).fill } };
    },
    afterCrawl({ failure }) {
      if (!judged || failure) return;
      lasting.set(key, judged);
      // If the run is killed now and resumed, its gone items must not be measured against its own, smaller table.
      if (isIncremental) storage.set(MODE, "accepted");
    },
  };
}
