import type { Extension, Match, Plugin } from "@crawl/core";
import { files } from "@crawl/files";
import { isHtml } from "@crawl/html";
import { pageLinks } from "@crawl/link-extractor/plugin";
import { optionError } from "../options/option-error.ts";
import type { AnyOptions } from "../options/options.ts";

const settingsOf = <Item>({ files: given }: AnyOptions<Item>): Exclude<AnyOptions<Item>["files"], string> =>
  typeof given === "string" ? { dir: given } : given;

export const filesFolderOf = <Item>(options: AnyOptions<Item>): string | undefined => settingsOf(options)?.dir;

/** The plugin that downloads files. It must come after the plugins that read a page's items. */
export function filesPlugin<Item>(options: AnyOptions<Item>): Plugin<Item> {
  const settings = settingsOf(options);
  if (!settings) return NO_FOLDER;
  const { incremental, stateDir, maxItems } = options;
  if (incremental && maxItems !== undefined)
    throw optionError(
      "An incremental crawl with files cannot stop at --max-items (maxItems), as it would lose the changes that wait for their files. Limit its pages instead.",
    );
  const { match: _, ...rest } = settings;
  return files({ incremental, resumable: stateDir !== undefined && !incremental, ...rest });
}

/** Stands in for that plugin when there is no `files` folder, to explain why a download cannot work. */
const NO_FOLDER: Extension = {
  name: "files",
  newLinksOnly: true,
  requestOptions: ["download"],
  admit({ download, url }) {
    if (download) throw optionError(`There is no folder to download ${url} into. Give files: DIR, or --files DIR.`);
  },
};

const AS_FILE = { download: true, resource: true, handler: null };

/** The plugin for `--download`. It comes before the link rules, and takes the matching links away from them. */
export function fileLinks<Item>(options: AnyOptions<Item>): Extension[] {
  const match: Match | undefined = settingsOf(options)?.match;
  if (match === undefined) return [];
  const plugin: Extension = {
    name: "file-links",
    pagesOnly: true,
    setup({ route }) {
      const { matches } = route({ match });
      return {
        admit: (request) =>
          request.meta.sitemap && !request.seed && !request.redirects && matches(request.url)
            ? { ...request, download: true }
            : undefined,
        extract(page) {
          if (!isHtml(page)) {
            // A start URL is downloaded only once its response proves not to be HTML, since a wide pattern matches the
            // home page too.
            const url = page.request.redirects?.[0]?.url ?? page.url;
            if (page.request.seed && matches(url)) page.follow({ url, ...AS_FILE });
            return;
          }
          const { followable, files: named } = page.foundLinks ?? pageLinks(page);
          const isWanted = (url: string): boolean => matches(url.split("#")[0] as string);
          page.foundLinks = {
            followable: followable.filter(({ url }) => !isWanted(url)),
            files: named.filter((url) => !isWanted(url)),
          };
          for (const { url, text = "", nofollow = false } of [...followable, ...named.map(asLink)]) {
            if (isWanted(url)) page.follow({ url, ...AS_FILE, meta: { link: { text, nofollow } } });
          }
        },
      };
    },
  };
  return [plugin];
}

const asLink = (url: string): { url: string; text?: string; nofollow?: boolean } => ({ url });
