// Serves the demo site and extracts its products with the crawl command.
// Arguments replace the flags: npm run demo -- --markdown -o out/pages.csv
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { serveDemoSite } from "./site/server.js";

const crawl = fileURLToPath(new URL("../packages/cli/bin/crawl.js", import.meta.url));
const given = process.argv.slice(2);
const site = await serveDemoSite();
const args = [site.origin, ...(given.length > 0 ? given : ["--extract", "product"])];
console.error(`$ crawl ${args.join(" ")}`);
[process.exitCode] = await once(spawn(process.execPath, [crawl, ...args], { stdio: "inherit" }), "exit");
site.close();
