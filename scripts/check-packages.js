// Each package is fit to publish: its tarball passes publint and attw, and it carries the licence.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkPackage, createPackageFromTarballData } from "@arethetypeswrong/core";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { createSandbox } from "./sandbox.js";
import { packages, packFolders, report, root } from "./workspace.js";

const license = readFileSync(join(root, "LICENSE"), "utf8");

async function* problemsOf({ id, folder, manifest }, tarball) {
  // npm packs a LICENSE only from the package's own folder, and leaves out a symbolic link.
  const copy = join(folder, "LICENSE");
  if (!existsSync(copy) || readFileSync(copy, "utf8") !== license)
    yield `it lacks the current licence. Run: cp LICENSE packages/${id}/`;

  const bytes = new Uint8Array(readFileSync(tarball));
  const { messages } = await publint({ pack: { tarball: bytes.buffer }, level: "warning" });
  for (const message of messages) yield formatMessage(message, manifest);

  // A package with no exports is only a command, and has no types to get wrong.
  if (!manifest.exports) return;
  const { types, problems = [] } = await checkPackage(createPackageFromTarballData(bytes));
  if (!types) yield "it has no types.";
  // The packages are ESM only. Those with `typesVersions` also serve the resolution of `module: commonjs`.
  const unsupported = manifest.typesVersions ? ["node16-cjs"] : ["node16-cjs", "node10"];
  for (const problem of problems)
    if (!unsupported.includes(problem.resolutionKind)) yield `attw reports ${JSON.stringify(problem)}`;
}

const folders = packages.map(({ folder }) => folder);
const tarballs = await packFolders(folders, createSandbox().home);
const problems = [];
for (const [at, each] of packages.entries())
  for await (const problem of problemsOf(each, tarballs[at])) problems.push(`${each.manifest.name}: ${problem}`);

report(problems, "packages pass publint and attw, and carry the licence");
