// Packages import each other only as the architecture allows, declare exactly what they import, and have no cycles.
import { readdirSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, relative, resolve, sep } from "node:path";
import { cyclesOf } from "./cycles.js";
import { readImports } from "./read-imports.js";
import { packages, readManifest, report, root } from "./workspace.js";

const ASSEMBLERS = ["spider", "jobs", "cli", "mcp"];
const OPTIONAL = ["@crawl/redis", "@crawl/browser", "@crawl/archive", "@crawl/mcp"];

const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0];

/** The rule that forbids package `id` this import of a sibling, if one does. */
function brokenRule(id, sibling, how, { devDependencies = {} }) {
  if (ASSEMBLERS.includes(id)) {
    return OPTIONAL.includes(sibling) && how === "at once" ? "it is optional, so load it on demand" : undefined;
  }
  if (sibling === "@crawl/core") return how === "types" ? undefined : "plugins may only `import type` from core";
  if (sibling === "@crawl/html") return undefined;
  // The types of what a sibling declares on the bus. It is needed only to build.
  if (how === "types" && devDependencies[sibling]) return undefined;
  return `only ${ASSEMBLERS.join(", ")} import other packages; plugins meet on the bus`;
}

function* packageProblems({ id, folder, manifest }) {
  const declared = { ...manifest.dependencies, ...manifest.optionalDependencies, ...manifest.peerDependencies };
  const unused = new Set(Object.keys(manifest.dependencies ?? {}));
  const files = readdirSync(join(folder, "src"), { recursive: true }).filter((file) => /(?<!\.test)\.ts$/.test(file));
  // An entry with conditions leads only to the package's own code.
  const loaders = Object.values(manifest.imports ?? {})
    .filter((file) => typeof file === "string")
    .map((file) => join(folder, file));
  const graph = new Map();
  for (const path of [...files.map((file) => join(folder, "src", file)), ...loaders]) {
    graph.set(path, []);
    for (const { specifier, how } of readImports(path)) {
      const what = `${relative(root, path)} imports ${specifier}`;
      if (isBuiltin(specifier) || manifest.imports?.[specifier]) continue;
      if (specifier.startsWith(".")) {
        const target = resolve(dirname(path), specifier);
        graph.get(path).push(target);
        if (!target.startsWith(folder + sep)) yield `${what}, which is outside its package.`;
        continue;
      }
      const name = packageOf(specifier);
      unused.delete(name);
      const rule = name.startsWith("@crawl/") && brokenRule(id, name, how, manifest);
      if (rule) yield `${what}: ${rule}.`;
      else if (!declared[name] && !(how === "types" && name.startsWith("@crawl/") && manifest.devDependencies?.[name]))
        yield `${what}: add ${name} to the dependencies of ${manifest.name}.`;
    }
  }
  for (const cycle of cyclesOf(graph))
    yield `These import each other in a circle: ${cycle.map((path) => relative(root, path)).join(" → ")}.`;
  // `crawl run` lends its packages to the user's files, so it may depend on siblings that it never imports itself.
  if (id === "cli") for (const name of unused) if (name.startsWith("@crawl/")) unused.delete(name);
  if (manifest.dependencies?.["@crawl/core"])
    yield `${manifest.name} depends on @crawl/core: make that a peer, so that a project has only one copy.`;
  if (!manifest.scripts.prepack) yield `${manifest.name} has no "prepack" script to build it: copy a sibling's.`;
  for (const name of unused) yield `${manifest.name} never imports ${name}: remove it from its dependencies.`;
}

// An install from a git URL gets the root's dependencies only, and without one of them it succeeds and then crashes.
function* rootProblems(field) {
  const listed = readManifest(root)[field] ?? {};
  const needs = packages.flatMap(({ id, manifest }) => [
    ...(field === "dependencies" ? [[manifest.name, `file:packages/${id}`, manifest.name]] : []),
    ...Object.entries(manifest[field] ?? {})
      .filter(([name]) => !name.startsWith("@crawl/"))
      .map(([name, range]) => [name, range, manifest.name]),
  ]);
  for (const [name, range, user] of needs) {
    if (listed[name] === range) continue;
    yield `The root's ${field} need "${name}": "${range}" for ${user}, and have ${listed[name] ?? "none"}.`;
  }
  for (const name of Object.keys(listed)) {
    if (!needs.some(([needed]) => needed === name))
      yield `No package needs ${name}: remove it from the root's ${field}.`;
  }
}

const problems = [
  ...packages.flatMap((each) => [...packageProblems(each)]),
  ...rootProblems("dependencies"),
  ...rootProblems("optionalDependencies"),
];
report(problems, "imports follow the architecture, and match the declared dependencies");
