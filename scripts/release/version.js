// Applies the pending changesets, raises the peer ranges that the new versions have outgrown, and updates the lock file.
import { packages, readManifest, root, run, tool, writeManifest } from "../workspace.js";
import { conflictWith, isPublished } from "./peer-ranges.js";

await run(root, tool("changeset"), "version");

const all = packages.map((each) => ({ ...each, manifest: readManifest(each.folder) }));
for (const user of all) {
  const { name, version, peerDependencies = {} } = user.manifest;
  if (isPublished(name, version)) continue;
  console.log(`${name} ${version}`);
  for (const peer of all.filter(({ manifest }) => manifest.name in peerDependencies)) {
    const oldest = peerDependencies[peer.manifest.name].replace(">=", "");
    const conflict = oldest !== peer.manifest.version && (await conflictWith(user, peer, oldest));
    if (!conflict) continue;
    peerDependencies[peer.manifest.name] = `>=${peer.manifest.version}`;
    console.log(`  now needs ${peer.manifest.name} ${peer.manifest.version}: ${conflict}`);
  }
  writeManifest(user.folder, user.manifest);
}

await run(root, "npm", "install", "--package-lock-only", "--ignore-scripts", "--no-audit", "--no-fund");
