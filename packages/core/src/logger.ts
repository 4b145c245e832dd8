import type { LogFields, Logger } from "./contract/plugin.ts";

// Control characters and direction overrides, with which crawled text could drive or disguise a terminal line.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

/**
 * Makes crawled text safe for one terminal line.
 *
 * ```ts
 * printable("a\x1b[2J"); // "a\\u001b[2J"
 * ```
 */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const WARNINGS_ONLY: Logger = {
  debug: () => {},
  info: () => {},
  warn: (message) => process.stderr.write(`warning: ${message}\n`),
};

type Level = keyof Logger;

const eachLevel = (make: (level: Level) => Logger[Level]): Logger => ({
  debug: make("debug"),
  info: make("info"),
  warn: make("warn"),
});

/** The user's logger, given only printable text. */
export function safeLogger(logger: Logger & { child?: (fields: LogFields) => Logger } = WARNINGS_ONLY): Logger {
  return eachLevel((level) => (message, fields) => {
    // The console would print the fields after a message that already says the same.
    if (!fields || logger[level] === console[level]) logger[level](printable(message));
    // pino, bunyan and winston disagree on where fields go among the arguments, and agree on `child`.
    else if (typeof logger.child === "function") logger.child(fields)[level](printable(message));
    else logger[level](printable(message), fields);
  });
}

export const withFields = (logger: Logger, common: LogFields): Logger =>
  eachLevel((level) => (message, fields) => logger[level](message, { ...common, ...fields }));
