export const httpError = (code: string, message: string, cause?: unknown): Error =>
  Object.assign(new Error(message, cause === undefined ? undefined : { cause }), { code });

/** An error that trying again cannot mend. */
export const refusal = (code: string, message: string, cause?: unknown): Error =>
  Object.assign(httpError(code, message, cause), { permanent: true });

export const malformed = (detail: string): Error =>
  refusal("CRAWL_BAD_REPLY", `The reply is malformed, and not valid HTTP (${detail})`);

export const cutShort = (detail: string): Error => httpError("ECONNRESET", `The reply was cut short (${detail})`);

export const abandoned = (): Error => httpError("CRAWL_ABORTED", "The download was abandoned");

export const codeOf = (error: unknown): string => String((error as { code?: unknown } | undefined)?.code ?? "");

export function checkAtLeast(least: number, options: Record<string, number>): void {
  for (const [name, value] of Object.entries(options)) {
    if (typeof value === "number" && value >= least) continue;
    throw httpError("CRAWL_BAD_OPTION", `${name} must be a number, ${least} or more, not ${String(value)}.`);
  }
}
