// Reads documents one at a time. Each comes as a message, with its bytes on stdin.

import { readBuiltIn, type Task } from "./read/built-in.ts";
import type { Answer } from "./read/process.ts";

const MOST_MEGABYTES = 1500;
/** The converter keeps what memory it has used, so a process that has grown past this is replaced. */
const RESTART_MEGABYTES = 250;

const megabytes = (): number => process.memoryUsage.rss() / 2 ** 20;
const pieces = process.stdin[Symbol.asyncIterator]();

async function bodyOf(length: number): Promise<Buffer> {
  const body = Buffer.allocUnsafe(length);
  for (let filled = 0; filled < length; ) filled += (await pieces.next()).value.copy(body, filled);
  return body;
}

process.on("message", async ([task, length]: [Task, number]) => {
  function answer(value: Answer): void {
    clearInterval(watch);
    process.send?.({ ...value, isLast: megabytes() > RESTART_MEGABYTES }, () => {});
  }
  const watch = setInterval(() => {
    const message = `Reading the document needs over ${MOST_MEGABYTES} MB of memory`;
    if (megabytes() > MOST_MEGABYTES) answer({ error: { message, code: "CRAWL_TOO_LARGE", permanent: true } });
  }, 50);
  await bodyOf(length)
    .then((body) => readBuiltIn(task, body))
    .then(
      (document) => answer({ document }),
      ({ message, code, permanent }) => answer({ error: { message, code, permanent } }),
    );
});

// An ordinary exit would wait for the converter's thread.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));
// Ctrl+C reaches this process too, but a pausing crawl still needs its answer.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
