import { CommanderError } from "commander";
import { createProgram } from "./program.ts";
import { isUsageError, messageOf } from "./usage-error.ts";

// A reader such as `head` may leave at any time. Whoever writes hears of that through the write's callback.
process.stdout.on("error", () => {});
process.stderr.on("error", () => {});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    const { printable } = await import("@crawl/core");
    process.stderr.write(`error: ${messageOf(error).split("\n").map(printable).join("\n")}\n`);
    process.exitCode = isUsageError(error) ? 2 : 1;
  }
}
// An abandoned handler may still hold a timer or a socket, which must not keep the command alive.
setTimeout(() => process.exit(), 200).unref();
