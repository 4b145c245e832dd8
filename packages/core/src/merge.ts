/**
 * A faster `{ ...base, ...more }`, for code that runs for every URL. An object that starts with a spread and then gains
 * a key gets a hidden class of its own in V8. That slows the code that reads it, and keeps garbage alive longer.
 */
export const merge = <A extends object, B extends object>(base: A | undefined, more: B): Omit<A, keyof B> & B =>
  Object.assign({}, base, more);
