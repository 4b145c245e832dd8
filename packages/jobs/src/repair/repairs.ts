import type { Storage } from "@crawl/core";
import type { Selectors } from "@crawl/extract";
import type { ItemSpec } from "../read/spec.ts";

/** A selector that is used in the place of the job's own. */
export interface Repair {
  /** The field's name. A repair of `each` has none. */
  field?: string;
  /** The job's selector. Once the job has another, the repair is dropped. */
  replaces: string;
  selector: string;
  /** It gave the remembered values on `matched` of `total` items. */
  matched: number;
  total: number;
}

const KEY = "repairs";
const VERSION = 1;

export const selectorIn = (spec: ItemSpec, field: string | undefined): string | undefined =>
  field === undefined ? spec.each : spec.field?.find(([name]) => name === field)?.[1].selector;

/** A job's selectors, with the one that it has for a row's content if it names no field. */
export function selectorsIn({ each, field = [], markdown }: ItemSpec): Selectors {
  const named = field.map(([name, { selector, all }]) => [all ? `${name}[]` : name, selector]);
  const content = markdown ? ["markdown", "::markdown"] : ["text", "."];
  return { each, fields: Object.fromEntries(named.length > 0 ? named : [content]) };
}

export function repaired(spec: ItemSpec, repairs: Repair[]): ItemSpec {
  const replacement = (field?: string) => repairs.find((repair) => repair.field === field)?.selector;
  return {
    ...spec,
    each: replacement() ?? spec.each,
    field: spec.field?.map(([name, field]) => [name, { ...field, selector: replacement(name) ?? field.selector }]),
  };
}

/** Adds new repairs to those that the state has, and gives the ones that the job still needs. */
export async function updateRepairs(lasting: Storage, spec: ItemSpec, added: Repair[]): Promise<Repair[]> {
  const { version = VERSION, repairs: stored = [] } =
    (await lasting.get<{ version: number; repairs: Repair[] }>(KEY)) ?? {};
  if (version !== VERSION)
    throw new Error(`The state's repairs have format ${version}, from a later version of Crawl. Upgrade to use them.`);
  const latest = new Map([...stored, ...added].map((repair) => [repair.field, repair]));
  // A site may go back to its old design, and the job's own selector is then learned again.
  const repairs = [...latest.values()].filter(
    ({ field, replaces, selector }) => replaces === selectorIn(spec, field) && selector !== replaces,
  );
  if (added.length > 0 || repairs.length < stored.length) lasting.set(KEY, { version, repairs });
  return repairs;
}

/** The flag that makes a repair part of the job, as a POSIX shell takes it. */
export function flagOf({ field, selector }: Repair, spec: ItemSpec): string {
  const isList = spec.field?.some(([name, { all }]) => name === field && all);
  const value = field === undefined ? selector : `${field}${isList ? "[]" : ""}=${selector}`;
  return `${field === undefined ? "--each" : "--field"} '${value.replaceAll("'", "'\\''")}'`;
}
