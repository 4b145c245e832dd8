export const archiveError = (code: string, message: string, cause?: unknown): Error =>
  Object.assign(new Error(message, { cause }), { code, permanent: true });

export const optionError = (message: string): Error => archiveError("CRAWL_BAD_OPTION", message);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
