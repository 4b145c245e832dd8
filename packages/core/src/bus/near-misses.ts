import type { Events, Hooks, Plugin } from "../contract/plugin.ts";

// Each hook's name, with the type of its value. `satisfies` makes the compiler report a hook that is missing here.
const HOOKS = {
  setup: "function",
  frontier: "function",
  beforeCrawl: "function",
  afterCrawl: "function",
  judge: "function",
  conclude: "function",
  admit: "function",
  fetch: "function",
  recover: "function",
  redo: "function",
  transform: "function",
  extract: "function",
  item: "function",
  idle: "function",
  pace: "function",
  dispose: "function",
  handlers: "object",
  errorHandlers: "object",
  skipReasons: "object",
  capacity: "object",
  exporter: "object",
  on: "object",
  provides: "object",
  pagesOnly: "boolean",
  newLinksOnly: "boolean",
  withhold: "boolean",
  copyItems: "boolean",
  stage: "string",
} satisfies Record<keyof Hooks | keyof Pick<Plugin, "setup" | "frontier">, string>;
const EVENTS: readonly (keyof Events)[] = [
  ...(["start", "seed", "response", "requeue", "page", "item"] as const),
  ...(["skip", "fail", "done", "gap", "source", "wait", "close"] as const),
];

/** Whether two names differ only in case, in an ending, or by one letter added, left out, changed or swapped. */
function isNear(written: string, known: string): boolean {
  const [a, b] = [written.replace(/[_-]/g, "").toLowerCase(), known.toLowerCase()];
  if (a === b || (a.startsWith(b) && /^p?(?:ed|ure)$/.test(a.slice(b.length)))) return true;
  if (b.length < 4) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  const rest = (fromA: number, fromB: number): boolean => a.slice(at + fromA) === b.slice(at + fromB);
  return rest(1, 0) || rest(0, 1) || rest(1, 1) || (a[at] === b[at + 1] && a[at + 1] === b[at] && rest(2, 2));
}

/** An object's own properties and its class's methods, with the type of each. Getters are not called. */
function* propertiesOf(object: object): Generator<[name: string, type: string]> {
  for (let owner = object; Object.getPrototypeOf(owner); owner = Object.getPrototypeOf(owner)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner)))
      yield [name, Array.isArray(value) ? "array" : typeof value];
  }
}

/** The hook that a property's name is probably a misspelling of, if any. */
function meantBy(name: string, type: string, hooks: object): string | undefined {
  if (Object.hasOwn(HOOKS, name) || name.startsWith("_")) return undefined;
  const event = EVENTS.find((known) => name.toLowerCase() === `on${known}`);
  if (event && type === "function" && !("on" in hooks || "setup" in hooks)) return `on: { ${event} }`;
  // If the plugin also has the real hook, the similar name is no typo.
  const near = Object.entries(HOOKS).find(([known, kind]) => kind === type && !(known in hooks) && isNear(name, known));
  return near?.[0];
}

/** A warning for each name that looks like a misspelt hook or event. Any other name is the plugin's own business. */
export function* nearMisses<Item>(plugin: string, hooks: Hooks<Item>): Generator<string> {
  for (const [name, type] of propertiesOf(hooks)) {
    const meant = meantBy(name, type, hooks);
    if (meant) yield `Plugin "${plugin}" has "${name}", which is not a hook and is ignored. Did you mean "${meant}"?`;
  }
  for (const name of Object.keys(hooks.on ?? {})) {
    const meant = EVENTS.includes(name as keyof Events) ? undefined : EVENTS.find((known) => isNear(name, known));
    if (meant) yield `Plugin "${plugin}" listens to "${name}", which the engine never sends. Did you mean "${meant}"?`;
  }
}
