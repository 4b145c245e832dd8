/** An error whose `code` tells programs what its message tells people. */
export function crawlError(code: string, message: string, cause?: unknown): Error {
  return Object.assign(new Error(message, cause === undefined ? undefined : { cause }), { code });
}

export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}

/** A handler throws an error with this code to have its page treated as a failed fetch, which `recover` hooks may repeat. */
export const isRetryRequest = (error: unknown): boolean => codeOf(error) === "CRAWL_RETRY";

export function messageOf(error: unknown): string {
  const message = (error as { message?: unknown } | null | undefined)?.message;
  return typeof message === "string" && message ? message : (codeOf(error) ?? String(error));
}

/** Names the plugin and hook that an error came from, keeping its code. */
export function blame(plugin: string, hook: string, error: unknown): Error {
  const message = `Plugin "${plugin}" failed in ${hook}: ${messageOf(error)}`;
  return crawlError(codeOf(error) ?? "CRAWL_PLUGIN", message, error);
}
