import { type Logger, printable } from "@crawl/core";

/** More failed URLs than this would bury everything else. */
const FAILURES_SHOWN = 20;

/** What the command says on stderr: lines that scroll and, on a terminal, one status line below them. */
export class Terminal implements Logger {
  /** Whether the status line is redrawn in place. */
  readonly isLive: boolean;
  readonly #level: "quiet" | "normal" | "verbose";
  readonly #hasColor = process.stderr.isTTY && !process.env.NO_COLOR && process.stderr.hasColors();
  #status = "";
  #failures = 0;
  #leftOut: string | undefined;

  /** If items are printed to the same terminal, there is no status line, since they would break into it. */
  constructor({ quiet, verbose }: { quiet?: boolean; verbose?: boolean }, printsItems: boolean) {
    this.#level = quiet ? "quiet" : verbose ? "verbose" : "normal";
    this.isLive =
      process.stderr.isTTY && process.env.TERM !== "dumb" && !quiet && !(printsItems && process.stdout.isTTY);
  }

  debug = (message: string): void => {
    if (this.#level === "verbose") this.#print(this.paint(2, printable(message)));
  };

  info = (message: string): void => {
    if (this.#level !== "quiet" && message !== this.#leftOut) this.#print(printable(message));
  };

  warn = (message: string): void => {
    if (this.#level === "quiet") return;
    const isFailure = this.#level === "normal" && /^\S+ failed: /.test(message);
    if (!isFailure || ++this.#failures <= FAILURES_SHOWN)
      this.#print(`${this.paint(33, "warning:")} ${printable(message)}`);
    else if (this.#failures === FAILURES_SHOWN + 1)
      this.info("Further failures are only counted. --skipped FILE or --verbose lists them all.");
  };

  error(message: string): void {
    this.#print(`${this.paint(31, "error:")} ${printable(message)}`);
  }

  /** Makes `info` ignore this line, because it will be printed as an error instead. */
  leaveOut(line: string | undefined): void {
    this.#leftOut = line && printable(line);
  }

  /** Replaces the status line; `""` removes it. */
  status(line: string): void {
    if (line || this.#status) process.stderr.write(`\r${line}\x1b[K`);
    this.#status = line;
  }

  paint(code: number, text: string): string {
    return this.#hasColor ? `\x1b[${code}m${text}\x1b[0m` : text;
  }

  #print(line: string): void {
    process.stderr.write(this.#status ? `\r\x1b[K${line}\n${this.#status}` : `${line}\n`);
  }
}
