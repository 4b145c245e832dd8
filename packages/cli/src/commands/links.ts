import { readFileSync } from "node:fs";
import type { Source } from "@crawl/html";
import { addressOf, isFile, withoutCredentials } from "@crawl/jobs/address";
import { LinkExtractor } from "@crawl/link-extractor";
import type { LinkFlags } from "../flags/links.ts";
import { fetchOnce } from "../one-off.ts";
import { printLines } from "../terminal/print.ts";
import { fromFlag } from "../usage-error.ts";

/** The base URL of a file's links when there is no `--base`. Links to it are printed as paths. */
const NOWHERE = "http://file.invalid";

export async function links(source: string, flags: LinkFlags): Promise<number> {
  const { allow, deny, allowDomains, denyDomains, denyExtensions, restrictCss, restrictXpaths, restrictText } = flags;
  const { tags, attrs, denyTags, denyAttrs, canonicalize, unique, strip, processValue: capture } = flags;
  const processValue = capture && ((value: string) => capture.exec(value)?.slice(0, 2).at(-1));
  const where = { restrictCss, restrictXpaths, tags, attrs, denyTags, denyAttrs };
  const which = { allow, deny, allowDomains, denyDomains, denyExtensions, restrictText };
  const extractor = fromFlag(
    "links",
    () => new LinkExtractor({ ...where, ...which, canonicalize, unique, strip, processValue }),
  );
  await printLines(extractor.extract(await load(source, flags)), (link) => {
    const url = link.url.startsWith(`${NOWHERE}/`) ? link.url.slice(NOWHERE.length) : link.url;
    return `${flags.json ? JSON.stringify({ ...link, url }) : url}\n`;
  });
  return 0;
}

async function load(source: string, flags: LinkFlags): Promise<Source & { url: string }> {
  if (isFile(source)) return { url: withoutCredentials(addressOf(flags.base ?? NOWHERE)), body: readFileSync(source) };
  const url = addressOf(source);
  const response = await fetchOnce({ url }, flags);
  if (response.status >= 300) throw new Error(`${withoutCredentials(response.url)} answered HTTP ${response.status}.`);
  return { ...response, url: withoutCredentials(flags.base ? addressOf(flags.base) : response.url) };
}
