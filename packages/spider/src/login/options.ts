import type { RequestInit, Response } from "@crawl/core";
import type { FormOptions } from "@crawl/html";
import { optionError } from "../option-error.ts";

/** What is filled in, by the controls' names. The value `env:NAME` is read from the environment. */
export type LoginFields = NonNullable<FormOptions["fields"]>;

/** What a log-in function is given. Addresses may be relative to the first start URL. */
export interface LoginSession {
  /** Fetches at once, past the cache, and follows redirects. The crawl gets the cookies that are set. */
  fetch: (request: string | RequestInit) => Promise<Response>;
  /** Does all that `{ url, fields }` would, and gives the page that it ends on. */
  submit: (url: string, fields: LoginFields) => Promise<Response>;
}

/** A log-in page and what to fill in, or a function that signs in and throws if it cannot. */
export type Login = { url: string | URL; fields: LoginFields } | ((session: LoginSession) => unknown);

export function fromEnvironment(fields: LoginFields): LoginFields {
  const entries = Object.entries(fields).map(([name, value]) => {
    if (typeof value !== "string" || !value.startsWith("env:")) return [name, value];
    const variable = value.slice(4);
    if (process.env[variable]) return [name, process.env[variable]];
    throw optionError(
      `The log-in field "${name}" needs the environment variable ${variable}, which is unset or empty.`,
    );
  });
  return Object.fromEntries(entries);
}

/** Checks a log-in before anything is fetched. */
export function scriptOf(login: Login): (session: LoginSession) => unknown {
  if (typeof login === "function") return login;
  const { url, fields, ...others } = login;
  if (!url || typeof fields !== "object" || Object.keys(fields ?? {}).length === 0 || Object.keys(others).length > 0)
    throw optionError("A spider's login is { url, fields }, with at least one field, or a function.");
  fromEnvironment(fields);
  return ({ submit }) => submit(String(url), fields);
}
