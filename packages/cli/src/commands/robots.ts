import { printable } from "@crawl/core";
import { addressOf } from "@crawl/jobs/address";
import { parseRobots } from "@crawl/robots";
import type { RequestFlags } from "../flags/groups.ts";
import { fetchOnce } from "../one-off.ts";
import { printLines, warn } from "../terminal/print.ts";
import { fromFlag } from "../usage-error.ts";

/** One byte more than is parsed, so that the parser can tell a cut file. */
const MAX_BYTES = 512 * 1024 + 1;

/** Exits 0 whichever the answer is, and 1 if there is none. */
export async function robots(address: string, flags: RequestFlags & { productToken: string }): Promise<number> {
  const url = addressOf(address);
  const file = `${new URL(url).origin}/robots.txt`;
  // Unlike `file`, which is printed, this keeps the address's user name and password.
  const request = { url: new URL("/robots.txt", url).href, maxBytes: MAX_BYTES, truncate: true };
  const { status, body } = await fetchOnce(request, flags).catch((error: NodeJS.ErrnoException) => {
    // RFC 9309 treats a file that redirects without end as missing.
    if (error.code !== "CRAWL_TOO_MANY_REDIRECTS") throw error;
    return { status: 302, body: "" };
  });
  if (status >= 500 || status === 429)
    throw new Error(`${file} answers HTTP ${status}, so nothing may be fetched for now.`);
  const rules = parseRobots(status < 300 ? body : "");
  for (const warning of rules.warnings) warn(`${file}: ${warning}`);
  const { allowed, line, text } = fromFlag("--product-token", () => rules.explain(url, flags.productToken));
  const delay = rules.crawlDelay(flags.productToken);
  const why = status < 300 ? `no rule in ${file} matches` : `${file} answers HTTP ${status}`;
  const lines = [
    `${allowed ? "allowed" : "disallowed"}: ${line === undefined ? why : `line ${line} of ${file}: ${text}`}`,
    ...(delay === undefined ? [] : [`crawl delay: ${delay} s`]),
  ];
  await printLines(lines, (each) => `${printable(each)}\n`);
  return 0;
}
