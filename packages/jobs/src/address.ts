import { existsSync } from "node:fs";
import { optionError } from "./errors.ts";

/** With no scheme, a host needs a dot or a port, so that a stray word is not taken for one. */
const BARE_HOST =
  /^(?:\/\/)?(?:localhost|\[[\da-f:]+\]|[^\s./:@?#,;]+(?:(?:\.[^\s./:@?#,;]+)*\.\p{L}[\p{L}\d-]+\.?|(?:\.\d+){3}|(?=:\d)))(?::\d+)?(?:[/?#]|$)/iu;
const FILE_NAME = /^[^/]+\.(?:xml|gz|txt|csv|tsv|html?|[cm]?[jt]s|jsonl?)$/i;

/** Reads an address as people type it. One with no scheme is https, unless it is local or has another port. */
export function parseAddress(text: string): string | undefined {
  const typed = text.trim();
  if (/^https?:\/\//i.test(typed)) return URL.parse(typed)?.href;
  const url =
    BARE_HOST.test(typed) && !FILE_NAME.test(typed) ? URL.parse(`http://${typed.replace(/^\/\//, "")}`) : null;
  if (!url) return undefined;
  const isPlain = url.port ? !url.port.endsWith("443") : /(?:^|\.)localhost$|^[\d.]+$|^\[/.test(url.hostname);
  if (!isPlain) url.protocol = "https:";
  return url.href;
}

/** As `parseAddress`, but it throws an error that says what the text is instead. */
export function addressOf(text: string): string {
  const url = parseAddress(text);
  if (url) return url;
  if (existsSync(text))
    throw optionError(`${text} is a file. Use --urls for a list of addresses, or crawl run for a spider.`);
  const shown = text.replace(/^(\w+:\/\/)?[^/]*:.*@/, "$1");
  throw optionError(`"${shown}" is not a web address such as example.com, nor a file or a command. See crawl --help.`);
}

/** A URL without its user name and password. */
export const withoutCredentials = (url: string): string =>
  Object.assign(new URL(url), { username: "", password: "" }).href;

/** Whether a text names a file or a folder that exists, and is not an http(s) URL. */
export const isFile = (source: string): boolean => !/^https?:\/\//i.test(source) && existsSync(source);
