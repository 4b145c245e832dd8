import { optionError } from "./errors.ts";

/**
 * Reads a password or a token from the environment, so that it need not stand in a job's file. It throws if it is not set.
 *
 * ```ts
 * defineSite({ urls: "example.com", headers: { authorization: secret("SHOP_TOKEN") } });
 * ```
 */
export function secret(name: string): string {
  const value = process.env[name];
  if (value) return value;
  throw optionError(`The environment variable ${name} is not set. The job reads a secret from it.`);
}
