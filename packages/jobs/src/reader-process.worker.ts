import { messageOf } from "./errors.ts";
import { type PageReader, pageReader } from "./read/reader.ts";
import type { Answer, LargeJob } from "./read/reader-process.ts";

let read: PageReader | undefined;

async function answerTo([spec, source, wanted]: LargeJob): Promise<Answer> {
  try {
    read ??= await pageReader(spec);
    // The parsed tree is cached on the source, so reading a copy lets it be collected straight afterwards.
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

// Ctrl+C reaches this process too, but a pausing crawl still needs its answer. It ends when the crawl's process does.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
