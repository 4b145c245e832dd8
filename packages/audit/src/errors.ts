export const auditError = (code: string, message: string): Error => Object.assign(new Error(message), { code });

export const optionError = (message: string): Error => auditError("CRAWL_BAD_OPTION", message);

/** Fails a request without a retry. */
export const permanentError = (code: string, message: string): Error =>
  Object.assign(auditError(code, message), { permanent: true });
