// Writes every package's dist/*.js. It uses one process, since starting tsup costs far more than building a package.
import { join } from "node:path";
import { build } from "tsup";
import { packages, root } from "./workspace.js";

for (const { folder } of packages) {
  process.chdir(folder);
  await build({ config: join(root, "tsup.config.ts"), silent: true });
}
