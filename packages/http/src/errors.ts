export const httpError = (code: string, message: string, cause?: unknown): Error =>
  Object.assign(new Error(message, cause === undefined ? undefined : { cause }), { code });

/** The crawler's own refusal, which will be the same tomorrow. */
export const refusal = (code: string, message: string): Error =>
  Object.assign(httpError(code, message), { permanent: true });

export const codeOf = (error: unknown): string => String((error as { code?: unknown } | undefined)?.code ?? "");

export function checkAtLeast(least: number, options: Record<string, number>): void {
  for (const [name, value] of Object.entries(options)) {
    if (typeof value === "number" && value >= least) continue;
    throw httpError("CRAWL_BAD_OPTION", `${name} must be a number, ${least} or more, not ${String(value)}.`);
  }
}
