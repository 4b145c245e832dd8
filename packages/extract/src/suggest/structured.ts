import { jsonLd, microdata, type Source, select } from "@crawl/html";
import { type Candidate, readColumn } from "./read.ts";
import { COSTS, quoted } from "./steps.ts";

/** A value in a page's structured data, with a field that leads to it. */
export interface Path extends Candidate {
  value: string | number | boolean;
  /** Whether the path names a place in an array, or is in a script's own state. */
  isObscure: boolean;
}

const MAX_DEPTH = 12;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** Every plain value below `value`. Each gets a path that passes through arrays, and the later ones a path by place too. */
function* leaves(
  value: unknown,
  path = "",
  places = "",
  depth = 0,
): Generator<[path: string, places: string, value: Path["value"]]> {
  if (depth > MAX_DEPTH) return;
  if (Array.isArray(value)) {
    for (const [at, member] of value.entries())
      yield* leaves(member, path, at > 0 ? `${places}[${at}]` : places, depth + 1);
  } else if (isObject(value)) {
    for (const [key, member] of Object.entries(value)) {
      const step = /^[\w-]+$/.test(key) ? `.${key}` : `[${quoted(key)}]`;
      if (key === "@value") yield* leaves(member, path, places, depth + 1);
      else if (!key.startsWith("@") && quoted(key)) yield* leaves(member, path + step, places + step, depth + 1);
    }
  } else if (value !== null && value !== "") yield [path, places, value as Path["value"]];
}

function pathsIn(root: unknown, selectorOf: (path: string) => string, cost: number): Path[] {
  return [...leaves(root)].flatMap(([path, places, value]) => {
    const depth = path.split(".").length / 10;
    const plain = { selector: selectorOf(path), value, cost: cost + depth, isObscure: cost >= COSTS.plain };
    return path === places
      ? [plain]
      : [plain, { selector: selectorOf(places), value, cost: COSTS.position + depth, isObscure: true }];
  });
}

function thingPaths(prefix: string, things: unknown[]): Path[] {
  return things.filter(isObject).flatMap((thing) => {
    const type = /[A-Za-z]\w*$/.exec(String([thing["@type"]].flat()[0] ?? "").slice(-80))?.[0];
    // These describe the site, and only happen to repeat what the page is about.
    const cost = COSTS.structured + (/^(?:BreadcrumbList|WebPage|WebSite|ImageObject)$/.test(type ?? "") ? 2.5 : 0);
    return type ? pathsIn(thing, (path) => `${prefix}:${type}${path}`, cost) : [];
  });
}

/** The values in a page's JSON-LD, microdata, `<meta>` tags and JSON scripts. */
export function pathsOf(source: Source): Path[] {
  const blocks = jsonLd(source, { onWarning() {} }).flatMap((block) => [block, block["@graph"]].flat());
  const metas = [...select(source).css("meta[content]")].flatMap((meta) => {
    const [name, value] = [
      meta.css("::attr(property)").get() ?? meta.css("::attr(name)").get(),
      meta.css("::attr(content)").get(),
    ];
    return name && value && /^[\w.-]+(?::[\w.-]+)*$/.test(name)
      ? [{ selector: `meta:${name}`, value, cost: COSTS.named + 0.3, isObscure: false }]
      : [];
  });
  const [states] = readColumn(source, 'script[type="application/json"]::json', { all: true });
  return [
    ...thingPaths("jsonld", blocks),
    ...thingPaths("microdata", microdata(source)),
    ...metas,
    ...pathsIn(
      [states].flat().filter(isObject),
      (path) => `script::json(${path.replace(/^\[\d+\]/, "").replace(/^\./, "")})`,
      COSTS.plain,
    ),
  ];
}
