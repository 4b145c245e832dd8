// Packs packages, with the siblings that they need, into out/packs: npm run pack -- spider browser
// With no names, it packs them all. `npm run pack` has built them by the time that this runs.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { packSideBySide } from "./side-by-side.js";
import { packages, root, withSiblings } from "./workspace.js";

const ids = packages.map(({ id }) => id);
const wanted = process.argv.slice(2).map((name) => name.replace(/^@crawl\//, ""));
const unknown = wanted.find((id) => !ids.includes(id));
if (unknown !== undefined) {
  console.error(`There is no package "${unknown}". There are: ${ids.join(", ")}.`);
  process.exit(2);
}
const folder = join(root, "out/packs");
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
await packSideBySide(wanted.length > 0 ? withSiblings(wanted) : ids, folder);
const tarballs = join(folder, "*.tgz");
console.log(`In your project: npm install ${tarballs}\nOr, with pnpm:   pnpm add ${tarballs}`);
