import type { Writable } from "node:stream";
import type { Exporter } from "./exporter.ts";
import { type Reject, toLines } from "./lines.ts";

const numbers = new WeakMap<Writable, number>();
let streams = 0;

/** Plugins need distinct names. A stream keeps no position, so its name need not be the same in the next process. */
export function streamName(stream: Writable): string {
  if (stream === process.stdout) return "stdout";
  const number = numbers.get(stream) ?? ++streams;
  numbers.set(stream, number);
  return number === 1 ? "stream" : `stream ${number}`;
}

export function streamExporter(stream: Writable): Exporter {
  // Each write's callback gets the error; without a listener it would also end the process.
  const ignore = (): void => {};
  let onReject: Reject;
  return {
    quietClose: stream === process.stdout,
    open({ reject }) {
      onReject = reject;
      stream.on("error", ignore);
    },
    write: (items) =>
      new Promise<void>((written, failed) => {
        stream.write(toLines(items, onReject), (error) => (error ? failed(error) : written()));
      }),
    close: () => stream.errored || stream.off("error", ignore),
  };
}
