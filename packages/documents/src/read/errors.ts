/**
 * An error is `permanent` if the same request would fail the same way tomorrow. A crawl then does not count it towards
 * an outage.
 */
export const documentError = (code: string, message: string, permanent = true): Error =>
  Object.assign(new Error(message), { code, permanent });
