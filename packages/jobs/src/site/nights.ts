import { optionError } from "../errors.ts";
import type { AnySpiderOptions } from "../job.ts";
import { keysOf } from "../read/item.ts";
import type { ItemSpec } from "../read/spec.ts";

/** A misspelt field would hold every run, or make every item keyless. `known` is absent if the job cannot tell its fields. */
function checkNames(flag: string, given: string | readonly string[] = [], known: string[] | undefined): void {
  const unknown = [given].flat().find((name) => known && !known.includes(name));
  if (unknown !== undefined)
    throw optionError(`${flag}: the items have no field "${unknown}". They have ${known?.join(", ")}.`);
}

/** The options of a site that is crawled again and again: its checks, and what an incremental run compares. */
export function nightOptions(own: AnySpiderOptions, spec: ItemSpec): AnySpiderOptions {
  const { incremental, outputOptions, checks = true, plugins = [], handlers, schema } = own;
  const fields = keysOf(spec);
  const mayReshape = plugins
    .flat()
    .some(({ transform, extract, item, setup }) => transform ?? extract ?? item ?? setup);
  const known = mayReshape || handlers || schema || spec.extract === "rows" ? undefined : fields;
  checkNames("--require", typeof checks === "object" ? checks.require : undefined, known);
  if (!incremental) return { checks };
  const given = incremental === true ? {} : incremental;
  checkNames("--key", given.key, known);
  checkNames("--ignore-field", given.ignoreFields, known);
  const added = [given.key ?? []].flat().length > 0 ? ["change", "before"] : ["change"];
  const taken = added.find((name) => fields.includes(name));
  if (taken)
    throw optionError(`An incremental run gives each item a "${taken}" of its own. Give that field another name.`);
  return {
    checks,
    // A field named "depth" is content like any other.
    incremental: {
      ...given,
      ignoreKeys: given.ignoreKeys ?? (spec.extract || spec.field || spec.each || spec.chunks ? [] : undefined),
    },
    // A run with no changes, or only gone pages, has too few keys for the queries that read other runs' tables.
    outputOptions: { columns: [...new Set([...fields, ...added, "movedTo"])], ...outputOptions },
  };
}
