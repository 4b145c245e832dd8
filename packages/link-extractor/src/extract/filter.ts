import { domainToASCII } from "node:url";
import type { Address } from "./address.ts";
import { IGNORED_EXTENSIONS } from "./extensions.ts";
import type { Settings } from "./options.ts";

type Test = (url: Address) => boolean;

const DEFAULT_PORTS: Record<string, string> = { "http:": "80", "https:": "443", "ftp:": "21" };

function onDomain(option: string, written: string): Test {
  const [, name = "", port] = /^(?:\*?\.)?(\[.+\]|[^\s/:?#@*]+?)\.?(?::(\d+))?$/.exec(written.trim()) ?? [];
  const domain = domainToASCII(name);
  if (!domain) throw new TypeError(`LinkExtractor's ${option} takes names such as "example.com", not "${written}"`);
  return (url) => {
    const host = url.hostname.replace(/\.$/, "");
    if (port && port !== (url.port || DEFAULT_PORTS[url.protocol])) return false;
    return host === domain || host.endsWith(`.${domain}`);
  };
}

export function hasExtension(written: readonly string[]): Test {
  const extensions = new Set(written.map((extension) => extension.trim().replace(/^\./, "").toLowerCase()));
  if (extensions.size === 0) return () => false;
  const longest = Math.max(0, ...[...extensions].map(({ length }) => length));
  return ({ pathname }) => {
    // A path parameter, such as ";jsessionid=1", is no part of the file's name.
    const parameter = pathname.includes(";") ? pathname.indexOf(";", pathname.lastIndexOf("/")) : -1;
    const ending = (parameter < 0 ? pathname : pathname.slice(0, parameter)).slice(-longest - 1).toLowerCase();
    for (let dot = ending.indexOf("."); dot >= 0; dot = ending.indexOf(".", dot + 1)) {
      if (extensions.has(ending.slice(dot + 1))) return true;
    }
    return false;
  };
}

export const isFetchable: Test = ({ protocol }) => /^(https?|ftp|file):$/.test(protocol);

/** Whether a text matches one of the patterns, or there are none. */
export function allowedBy(patterns: readonly RegExp[], text: string): boolean {
  return patterns.length === 0 || patterns.some((pattern) => pattern.test(text));
}

/** Compiles the options that look at the URL alone. */
export function urlFilter(settings: Settings): Test {
  const { allow = [], deny = [], allowDomains = [], denyDomains = [], denyExtensions = IGNORED_EXTENSIONS } = settings;
  const allowed = allowDomains.map((domain) => onDomain("allowDomains", domain));
  const denied = [hasExtension(denyExtensions), ...denyDomains.map((domain) => onDomain("denyDomains", domain))];
  return (url) =>
    isFetchable(url) &&
    allowedBy(allow, url.href) &&
    !deny.some((pattern) => pattern.test(url.href)) &&
    (allowed.length === 0 || allowed.some((test) => test(url))) &&
    !denied.some((test) => test(url));
}
