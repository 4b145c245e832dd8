import { optionError } from "../options/option-error.ts";
import type { Login, LoginFields, LoginSession } from "./options.ts";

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
