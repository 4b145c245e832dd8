import { messageOf } from "./errors.ts";
import { type PageReader, pageReader } from "./read/reader.ts";
import type { Answer, LargeJob } from "./read/reader-process.ts";

let read: PageReader | undefined;

async function answerTo([spec, source, wanted]: LargeJob): Promise<Answer> {
  try {
    read ??= await pageReader(spec);
    // The copy takes what is parsed with it when it goes.
    return { json: JSON.stringify(read({ ...source }, wanted)) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

process.on("message", async (job: LargeJob) => {
  process.send?.(await answerTo(job), () => {});
  // Left to itself, V8 lets the trees of several pages pile up.
  globalThis.gc?.();
});

// A terminal signals the whole group, and the crawl still waits for this page. This process ends when the crawl's does.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
