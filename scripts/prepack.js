// Runs before a package is packed or published, so that its tarball never holds a missing or outdated build.
// It prints nothing unless the build fails, since `npm pack --json` shares its stdout.
import { root, run } from "./workspace.js";

await run(root, "npm", "run", "build");
