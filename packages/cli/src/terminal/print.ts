import { printable } from "@crawl/core";

export const warn = (message: string): void => void process.stderr.write(`warning: ${printable(message)}\n`);

/** Prints lines in large writes, as fast as stdout takes them. It stops quietly if the reader leaves. */
export async function printLines<T>(
  values: AsyncIterable<T> | Iterable<T>,
  toLines: (value: T) => string,
): Promise<void> {
  const write = (text: string): Promise<unknown> =>
    new Promise((written, failed) =>
      process.stdout.write(text, (error) => (error ? failed(error) : written(undefined))),
    );
  let text = "";
  try {
    for await (const value of values) {
      text += toLines(value);
      if (text.length < 16_384) continue;
      await write(text);
      text = "";
    }
    await write(text);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
  }
}
