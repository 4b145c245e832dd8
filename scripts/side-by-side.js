import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { packages, packFolders, writeManifest } from "./workspace.js";

/**
 * pnpm looks for a peer in the project, but for a dependency in the registry, even if the project has its tarball.
 * Optional peers other than core are left out: npm refuses two peers that both name one which the registry lacks.
 */
function withSiblingsAsPeers(manifest) {
  const [dependencies, peerDependencies] = [{}, {}];
  for (const [name, range] of Object.entries(manifest.dependencies ?? {}))
    (name.startsWith("@crawl/") ? peerDependencies : dependencies)[name] = range;
  for (const [name, range] of Object.entries(manifest.peerDependencies ?? {}))
    if (name === "@crawl/core" || !manifest.peerDependenciesMeta?.[name]?.optional) peerDependencies[name] = range;
  const core = manifest.peerDependenciesMeta?.["@crawl/core"];
  return { ...manifest, dependencies, peerDependencies, peerDependenciesMeta: core && { "@crawl/core": core } };
}

/** Packs built packages into tarballs that npm and pnpm can install together with no registry. */
export async function packSideBySide(ids, destination) {
  const copies = mkdtempSync(join(tmpdir(), "crawl-pack-"));
  try {
    const folders = ids.map((id) => {
      const { folder, manifest } = packages.find((each) => each.id === id);
      const copy = join(copies, id);
      cpSync(folder, copy, { recursive: true, filter: (path) => !["node_modules", "src"].includes(basename(path)) });
      writeManifest(copy, withSiblingsAsPeers(manifest));
      return copy;
    });
    return await packFolders(folders, destination);
  } finally {
    rmSync(copies, { recursive: true, force: true });
  }
}
