import { workerData } from "node:worker_threads";
import { importerAt } from "./input/modules.ts";
import { pluginsOf } from "./input/plugin-files.ts";
import { loadSpider } from "./input/spider-file.ts";

const { file, args, plugin, isRebuilt } = workerData;
// The same copy of the package as on the main thread, since the two exchange messages.
const { serveHandlers }: typeof import("@crawl/spider/threads") = isRebuilt
  ? await import("@crawl/spider/threads")
  : await importerAt(file).import("@crawl/spider/threads");
serveHandlers(await loadSpider(file, args), await pluginsOf(plugin));
