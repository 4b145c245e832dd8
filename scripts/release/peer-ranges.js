// Finds whether a package still works with the oldest version of a sibling that its peer range allows.
import { mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import ts from "typescript";
import { root, run } from "../workspace.js";

/** Inside node_modules, so that the old source finds the libraries that it imports. */
const scratch = join(root, "node_modules/.cache/crawl-releases");
const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);

/** `changeset publish` tags each version that it publishes. */
const tags = new Set((await run(root, "git", "tag")).split("\n"));
export const isPublished = (name, version) => tags.has(`${name}@${version}`);

/** Extracts the source of a published version from its tag, and gives its folder. */
async function sourceAt({ id, manifest }, version) {
  const folder = join(scratch, `${id}-${version}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await run(root, "git", "archive", `--output=${folder}/source.tar`, `${manifest.name}@${version}:packages/${id}`);
  await run(folder, "tar", "-xf", "source.tar");
  return folder;
}

/**
 * Says why `user` cannot work with that version of `peer`, or gives nothing if it can. The test is whether its source,
 * with that of the siblings that it imports, compiles against the source of that version.
 */
export async function conflictWith(user, peer, version) {
  const { name } = peer.manifest;
  if (!isPublished(name, version)) return `${version} was never published`;
  const old = await sourceAt(peer, version);
  const others = Object.entries(options.paths).filter(([key]) => !key.startsWith(`${name}/`));
  const paths = { ...Object.fromEntries(others), [name]: [`${old}/src/index.ts`], [`${name}/*`]: [`${old}/src/*.ts`] };
  const files = ts.sys.readDirectory(join(user.folder, "src"), [".ts"], ["**/*.test.ts"]);
  const program = ts.createProgram(files, { ...options, paths });
  for (const file of program.getSourceFiles()) {
    if (!resolve(file.fileName).startsWith(join(root, "packages")) || file.isDeclarationFile) continue;
    const [error] = program.getSemanticDiagnostics(file);
    if (error) return `with ${version}, ${ts.flattenDiagnosticMessageText(error.messageText, "\n").split("\n")[0]}`;
  }
}
