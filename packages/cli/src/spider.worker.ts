import { workerData } from "node:worker_threads";
import { serveHandlers } from "@crawl/spider/threads";
import { loadSpider } from "./input/spider-file.ts";

serveHandlers(await loadSpider(workerData.file, workerData.args));
