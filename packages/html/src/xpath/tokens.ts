const NAME = String.raw`[\p{L}\p{Nl}_][\p{L}\p{N}\p{M}_.\u00b7-]*`;
const TOKEN = String.raw`"[^"]*"|'[^']*'|\d+\.?\d*|\.\d+|${NAME}(?::(?:\*|${NAME}))?|\.\.|::|//|[!<>]=|[^\t\n\r ]`;

/**
 * An expression's tokens, read from left to right. They have no types, since whether `div` or `*` is a name or an
 * operator depends on where it stands.
 */
export class Tokens {
  readonly #tokens: RegExpExecArray[];
  #at = 0;

  constructor(expression: string) {
    this.#tokens = [...expression.matchAll(new RegExp(TOKEN, "gu"))];
  }

  /** A token that is still to be read, or the empty string after the last. */
  peek(ahead = 0): string {
    return this.#tokens[this.#at + ahead]?.[0] ?? "";
  }

  next(): string {
    return this.#tokens[this.#at++]?.[0] ?? "";
  }

  /** Reads the next token if it is this one. */
  accept(token: string): boolean {
    if (this.peek() !== token) return false;
    this.#at++;
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) this.fail(token ? `"${token}"` : "an operator or the end");
  }

  fail(expected: string): never {
    const token = this.#tokens[this.#at];
    if (!token) throw new Error(`it ends where ${expected} should come`);
    if (token[0] === '"' || token[0] === "'")
      throw new Error(`the quote at character ${token.index + 1} is not closed`);
    throw new Error(`expected ${expected} at character ${token.index + 1}, but found ${token[0]}`);
  }
}

export const isName = (token: string): boolean => /^[\p{L}\p{Nl}_]/u.test(token);
export const isNumber = (token: string): boolean => /^\.?\d/.test(token);
export const isString = (token: string): boolean => /^["']./s.test(token);
