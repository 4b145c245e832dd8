import { type Extension, provided } from "@crawl/core";
import { fileFields as downloadFields } from "@crawl/files";
import { optionError } from "../errors.ts";
import type { AnySpiderOptions, Plan } from "../job.ts";
import { documentsOf, passedOver, suitsDocuments } from "../read/documents.ts";
import { fileFields } from "../read/reader.ts";
import { type ItemSpec, readsJsonBody, splitItemOptions } from "../read/spec.ts";
import { withRepair } from "../repair/repair.ts";
import { folderOf } from "./folder.ts";
import { nightOptions } from "./nights.ts";
import type { SiteOptions } from "./options.ts";
import { pageItems } from "./page-items.ts";
import { sourcesOf } from "./sources.ts";
import { needsMarkdown, withTextOutputs } from "./text-outputs.ts";

/** Nothing but markup is read, so a large file of another type need not be downloaded. */
const markupOnly = (startMayBeSitemap: boolean): Extension => ({
  name: "markup-only",
  pagesOnly: true,
  fetch: (request, next) => next(request.seed && startMayBeSitemap ? request : { markupOnly: true, ...request }),
});

/** `names` are those of the fields that end in `::file`. */
function checkFiles({ files, plugins = [], handlers }: AnySpiderOptions, [name]: readonly string[]): void {
  if (files === undefined && name !== undefined)
    throw optionError(
      `--field ${name} ends in ::file, which needs a folder: --files DIR. For the address, write ::url.`,
    );
  const mayDownload =
    name !== undefined || handlers || plugins.flat().some((plugin) => plugin.transform || plugin.extract);
  if (files !== undefined && !mayDownload && (typeof files === "string" || !files.match))
    throw optionError("--files needs something to save: a --field that ends in ::file, or --download REGEXP.");
}

/** Turns a site's options into a spider's. */
export async function planSite(options: SiteOptions): Promise<Plan<unknown>> {
  const markdown = options.markdown ?? (needsMarkdown(options) || undefined);
  const { spec, rest } = splitItemOptions({ ...options, markdown });
  const { urls, baseUrl: _, urlsFile, from = "both", since, keep, threads, repair, ...own } = rest;
  const { plugins = [], rules = [], logger } = own;
  const conversions = provided(plugins.flat(), "conversions");
  const fileNames = fileFields(spec, conversions);
  checkFiles(own, fileNames);
  const warn = (message: string): void => (logger ? logger.warn(message) : process.emitWarning(message));
  const folder = await folderOf(options);
  const sources = await sourcesOf({ urls: folder?.startUrl ?? urls, urlsFile, from, since }, own, warn);
  const documents = spec.documents ? documentsOf(spec, own, warn) : undefined;
  // With no address, a replay reads every stored page and follows no link.
  const hasStart = [sources.startUrls, sources.sitemapUrls].flat().length > 0;
  const links = from !== "sitemap" && (hasStart || !(own.replay || own.offline));
  const make = (used: ItemSpec) => pageItems(used, { conversions, documents, keep, links, threads });
  const { parse, plugin, again } = await withRepair(spec, make, { ...own, repair, conversions });
  const spider: AnySpiderOptions = {
    guards: true,
    maxFailureRate: 0.5,
    ...own,
    ...sources,
    ...nightOptions(withTextOutputs(own, spec), spec),
    rules: [...rules, { handler: "parse", follow: from !== "sitemap" }],
    handlers: { parse, ...own.handlers },
    plugins: [
      readsJsonBody(spec) || own.handlers ? [] : markupOnly(from === "both" && urlsFile === undefined),
      plugin,
      documents?.plugin ?? (suitsDocuments(spec) ? passedOver() : []),
      fileNames.length > 0 ? downloadFields(fileNames) : [],
      ...plugins,
      folder ?? [],
    ],
  };
  return { spider, again };
}
