import { readFileSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Extension, Page } from "@crawl/core";
import { defineSpider } from "@crawl/spider";
import type { PaceFlags, RequestFlags } from "../flags/groups.ts";
import { type ItemFlags, readsJsonBody } from "../flags/items.ts";
import { type LoginFlags, loginOptions } from "../flags/login.ts";
import { type RenderFlags, renderOptions } from "../flags/render.ts";
import { addressOf, isFile, parseAddress, withoutCredentials } from "../input/address.ts";
import { itemOf } from "../item.ts";
import { pageReader } from "../reader.ts";
import { httpOptions, paceOptions } from "../settings.ts";
import { watchFields } from "../terminal/field-watch.ts";
import { printLines, warn } from "../terminal/print.ts";
import { usageError } from "../usage-error.ts";

type GetFlags = ItemFlags & LoginFlags & PaceFlags & RenderFlags & RequestFlags & { base?: string };
type Parse = (page: Parameters<typeof itemOf>[0] & { body: Uint8Array }) => unknown;

export async function get(source: string, flags: GetFlags): Promise<number> {
  const read = await pageReader(flags);
  const fields = watchFields(flags, warn);
  let wasRead = false;
  const parse: Parse = (page) => {
    const { content = { rows: [], warnings: [] } } = read(page, { content: true, links: false });
    fields.note(content);
    wasRead = true;
    return itemOf(page, content, flags);
  };
  // A folder may be named after the site that was saved in it.
  const isSaved = isFile(source) && !(statSync(source).isDirectory() && parseAddress(source));
  const items = isSaved ? readSaved(source, flags, parse) : await fetchPage(source, flags, parse);
  fields.finish();
  await printLines(items, (item) => `${JSON.stringify(item, null, process.stdout.isTTY ? 2 : 0)}\n`);
  return wasRead ? 0 : 1;
}

function readSaved(path: string, { base, charset, render }: GetFlags, parse: Parse): unknown[] {
  if (render) throw usageError("A saved file cannot be rendered. Give the page's address, or save it from a browser.");
  if (statSync(path).isDirectory()) throw usageError(`${path} is a folder. Give one of its files.`);
  const body = readFileSync(path);
  const page = {
    url: base === undefined ? pathToFileURL(path).href : withoutCredentials(addressOf(base)),
    status: null,
    headers: /\.html?$/i.test(path) ? { "content-type": "text/html" } : {},
    body,
    charset,
    request: { meta: {}, depth: 0 },
  };
  return [parse(page)].flat();
}

async function fetchPage(address: string, flags: GetFlags, parse: (page: Page) => unknown): Promise<unknown[]> {
  if (flags.base !== undefined) throw usageError("--base is for a saved file.");
  const sayWhy: Extension = {
    name: "say-why",
    on: {
      skip: (skip) =>
        warn(
          `${skip.url} was skipped: ${skip.reason === "robots" ? "robots.txt disallows it (--no-robots)" : skip.reason}`,
        ),
    },
  };
  const spider = defineSpider<unknown>({
    startUrls: [{ url: addressOf(address), markupOnly: !readsJsonBody(flags) }],
    handlers: { parse },
    plugins: [sayWhy],
    logger: { debug() {}, info() {}, warn },
  });
  const { items, failure } = await spider.start({
    ...loginOptions(flags),
    ...httpOptions(flags),
    ...paceOptions(flags),
    ...renderOptions(flags),
    charset: flags.charset,
    handleSignals: false,
  });
  if (failure) warn(failure);
  return [...items];
}
