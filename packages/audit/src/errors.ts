export const auditError = (code: string, message: string): Error => Object.assign(new Error(message), { code });

export const optionError = (message: string): Error => auditError("CRAWL_BAD_OPTION", message);

/** Fails a request without a retry. */
export const permanentError = (code: string, message: string): Error =>
  Object.assign(auditError(code, message), { permanent: true });

/** The detail of a finding whose rule threw. It is a finding, so that a broken rule never passes a site. */
export const ruleFailure = (error: unknown): string => `The rule's check threw: ${Object(error).message ?? error}`;
