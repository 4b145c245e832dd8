import { parentPort, workerData } from "node:worker_threads";
import { pageReader } from "./reader.ts";
import type { Job } from "./reader-pool.ts";

const read = await pageReader(workerData);

parentPort?.on("message", ([source, body, wanted]: Job) => {
  let answer = "";
  try {
    // JSON crosses threads faster than a structured clone.
    answer = JSON.stringify(read({ ...source, body: Buffer.from(body) }, wanted));
  } catch {
    // With no answer the main thread reads the page itself, and so meets the error first-hand.
  }
  parentPort?.postMessage(answer);
});
parentPort?.postMessage("");
