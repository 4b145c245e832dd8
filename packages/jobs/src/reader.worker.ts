import { parentPort, workerData } from "node:worker_threads";
import { pageReader } from "./read/reader.ts";
import type { Job } from "./read/reader-pool.ts";

const read = await pageReader(workerData);

parentPort?.on("message", ([id, [source, body, wanted]]: [number, Job]) => {
  let answer: string | undefined;
  try {
    // JSON crosses threads faster than a structured clone.
    answer = JSON.stringify(read(Object.assign(source, { body: Buffer.from(body) }), wanted));
  } catch {
    // With no answer the main thread reads the page itself, and so meets the error first-hand.
  }
  parentPort?.postMessage([id, answer]);
});
parentPort?.postMessage("ready");
