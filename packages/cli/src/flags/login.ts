import type { SpiderOptions } from "@crawl/spider";
import type { Command } from "commander";
import { usageError } from "../usage-error.ts";
import { many, text } from "./values.ts";

export interface LoginFlags {
  login?: string;
  loginField?: string[];
}

export const loginFlags = (command: Command): Command =>
  command
    .optionsGroup("Logging in:")
    .option("--login <url>", "sign in by this page's form first; the address may be relative to the start URL")
    .option(
      "--login-field <name=value>",
      "fill this in; the value env:NAME is read from the environment; repeatable",
      many(text),
    );

/**
 * Splits NAME=VALUE. Commander is not asked to do it, since its error would repeat the text, which may be a password.
 */
function fieldOf(given: string): [name: string, value: string] {
  const mark = given.indexOf("=");
  if (mark < 1) throw usageError("--login-field: write it as NAME=VALUE or NAME=env:VARIABLE.");
  return [given.slice(0, mark), given.slice(mark + 1)];
}

export function loginOptions(
  { login, loginField }: LoginFlags,
  own: SpiderOptions<unknown> = {},
): SpiderOptions<unknown> {
  if (login === undefined && !loginField) return {};
  const earlier = typeof own.login === "object" ? own.login : undefined;
  const url = login ?? earlier?.url;
  if (!url) throw usageError("--login-field needs --login, with the address of the log-in page.");
  if (!loginField && !earlier)
    throw usageError("--login needs what to fill in, as in: --login-field user=demo --login-field pass=env:PASS.");
  return { login: { url, fields: { ...earlier?.fields, ...Object.fromEntries(loginField?.map(fieldOf) ?? []) } } };
}
