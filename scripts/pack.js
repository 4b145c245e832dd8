// Packs packages, with the siblings that they need, into out/packs: npm run pack -- spider browser
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { packages, root, run, withSiblings } from "./workspace.js";

const wanted = process.argv.slice(2);
const ids = packages.map(({ id }) => id);
if (wanted.length === 0 || wanted.some((id) => !ids.includes(id))) {
  console.error(`Name the packages to pack, as in "npm run pack -- spider". There are: ${ids.join(", ")}.`);
  process.exit(2);
}
const folder = join(root, "out/packs");
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
const workspaces = withSiblings(wanted).map((id) => `--workspace=packages/${id}`);
await run(root, "npm", "pack", "--pack-destination", folder, ...workspaces);
console.log(`In your project: npm install ${join(folder, "*.tgz")}`);
