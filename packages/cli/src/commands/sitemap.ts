import { createReadStream } from "node:fs";
import type { Context } from "@crawl/core";
import { addressOf, isFile } from "@crawl/jobs/address";
import {
  parseSitemap,
  type SitemapEntry,
  type SitemapWarning,
  type WalkOptions,
  walkSitemapBatches,
} from "@crawl/sitemap";
import type { RequestFlags, SitemapFlags } from "../flags/groups.ts";
import { withFetch } from "../one-off.ts";
import { sinceFilter } from "../settings.ts";
import { printLines, warn } from "../terminal/print.ts";
import { usageError } from "../usage-error.ts";

export async function sitemap(
  source: string,
  flags: RequestFlags & SitemapFlags & { json?: boolean; base?: string },
): Promise<number> {
  const isRecent = sinceFilter(flags.since);
  let [read, warned] = [false, false];
  const onWarning = ({ message }: SitemapWarning): void => {
    warned = true;
    warn(message);
  };
  const printed = new Set<string>();
  const { maxBytes } = flags;
  function toLines(entry: SitemapEntry): string {
    read = true;
    if (isRecent?.(entry) === false) return "";
    if (flags.json) return `${JSON.stringify(entry)}\n`;
    if (!flags.alternates) return `${entry.loc}\n`;
    // Pages name each other as alternates, so with this flag the URLs have to be remembered.
    const urls = [entry.loc, ...(entry.alternates ?? []).map(({ href }) => href)];
    return urls.map((url) => (printed.size < printed.add(url).size ? `${url}\n` : "")).join("");
  }

  if (isFile(source)) {
    if (flags.sitemapFollow) throw usageError("--sitemap-follow has no effect on a file, whose children are not read.");
    // A file is read by itself, so an index gives the sitemaps that it lists.
    await printLines(
      parseSitemap(createReadStream(source), { url: flags.base ? addressOf(flags.base) : source, onWarning, maxBytes }),
      toLines,
    );
    return read || !warned ? 0 : 1;
  }
  if (flags.base) throw usageError("--base is only for a file.");
  const url = addressOf(source);
  const onSitemap: WalkOptions["onSitemap"] = ({ sitemaps }) => {
    read ||= sitemaps === 0;
  };
  const options = {
    onWarning,
    onSitemap,
    maxBytes,
    follow: flags.sitemapFollow,
    timeoutMs: flags.timeout,
    retries: flags.retries,
  };
  await withFetch(url, flags, (fetch) =>
    printLines(walkSitemapBatches(url, { ...options, fetch: asWebFetch(fetch) }), (entries) =>
      entries.map(toLines).join(""),
    ),
  );
  return read || !warned ? 0 : 1;
}

function asWebFetch(fetch: Context["fetch"]): WalkOptions["fetch"] {
  return async (address) => {
    const { url, status, headers, body, stream } = await fetch({
      url: address,
      stream: true,
      maxBytes: Number.MAX_SAFE_INTEGER,
    });
    const chunks = stream?.[Symbol.asyncIterator]() ?? [body].values();
    const content = new ReadableStream<Uint8Array>(
      {
        async pull(controller) {
          const { done, value } = await chunks.next();
          if (done) controller.close();
          else controller.enqueue(value);
        },
        cancel: () => stream?.cancel(),
      },
      { highWaterMark: 0 },
    );
    const response = new Response(content, { headers: { "retry-after": headers["retry-after"] ?? "" } });
    return Object.defineProperties(response, {
      url: { value: url },
      status: { value: status },
      ok: { value: status < 300 },
    });
  };
}
