import type { Awaitable } from "./contract/page.ts";

// Most hooks have nothing to wait for. Awaiting them anyway would cost each page dozens of promises.

export const isPending = <T>(value: Awaitable<T>): value is Promise<T> =>
  typeof (value as Partial<PromiseLike<T>> | null | undefined)?.then === "function";

/** Calls `next` with a value: at once if it is there, and else when it comes. */
export const andThen = <T, U>(value: Awaitable<T>, next: (value: T) => Awaitable<U>): Awaitable<U> =>
  isPending(value) ? Promise.resolve(value).then(next) : next(value);

/** Calls `step` for each member in order, and waits only for the steps that give a promise. */
export function inTurn<T>(members: readonly T[], step: (member: T) => unknown, from = 0): Awaitable<void> {
  for (let index = from; index < members.length; index++) {
    const done = step(members[index] as T);
    if (isPending(done)) return Promise.resolve(done).then(() => inTurn(members, step, index + 1));
  }
  return undefined;
}

/** Calls a function, and passes any error through `convert`, whether it is thrown at once or later. */
export function mapError<T>(call: () => Awaitable<T>, convert: (error: unknown) => unknown): Awaitable<T> {
  try {
    const value = call();
    return isPending(value) ? Promise.resolve(value).catch((error) => Promise.reject(convert(error))) : value;
  } catch (error) {
    throw convert(error);
  }
}
