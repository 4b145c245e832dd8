import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { packages, packFolders, writeManifest } from "./workspace.js";

/**
 * Packs built packages into tarballs that install together with no registry. Each has its siblings as peers: pnpm looks
 * for a peer in the project, but for a dependency in the registry, even if the project has its tarball.
 */
export async function packSideBySide(ids, destination) {
  const copies = mkdtempSync(join(tmpdir(), "crawl-pack-"));
  try {
    const folders = ids.map((id) => {
      const { folder, manifest } = packages.find((each) => each.id === id);
      const [dependencies, peerDependencies] = [{}, { ...manifest.peerDependencies }];
      for (const [name, range] of Object.entries(manifest.dependencies ?? {}))
        (name.startsWith("@crawl/") ? peerDependencies : dependencies)[name] = range;
      const copy = join(copies, id);
      cpSync(folder, copy, { recursive: true, filter: (path) => !["node_modules", "src"].includes(basename(path)) });
      writeManifest(copy, { ...manifest, dependencies, peerDependencies });
      return copy;
    });
    return await packFolders(folders, destination);
  } finally {
    rmSync(copies, { recursive: true, force: true });
  }
}
