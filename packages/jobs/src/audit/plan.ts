import { statSync } from "node:fs";
import { type AuditResult, audit, type SiteFolder, siteFolder } from "@crawl/audit";
import type { Extension } from "@crawl/core";
import { addressOf, isFile } from "../address.ts";
import { optionError } from "../errors.ts";
import type { AnySpiderOptions, Plan } from "../job.ts";
import { readBaseline } from "./baseline.ts";
import { readBefore } from "./before.ts";
import type { AuditJobOptions } from "./options.ts";
import { redirectsFile } from "./redirects.ts";

const WEEK_MS = 7 * 86_400_000;

function checkOptions(options: AuditJobOptions): void {
  const { target, incremental, redis, maxItems, canonicalOnly, skipNoindex } = options;
  if (!target) throw optionError("An audit needs a target: a site's address, or a built site's folder.");
  if (incremental)
    throw optionError("An audit cannot be --incremental, since an unchanged page's links can break. Use --baseline.");
  if (redis) throw optionError("An audit cannot use --redis, since its rules need the whole link graph. Use --state.");
  if (maxItems) throw optionError("An audit cannot use --max-items, which would hide findings. Use --max-pages.");
  if (canonicalOnly || skipNoindex)
    throw optionError(
      "An audit's items are findings, so --canonical-only and --skip-noindex do not apply. Use --ignore.",
    );
  if (options.redirects !== undefined && options.before === undefined)
    throw optionError("--redirects needs the site's earlier addresses. Give them with --before.");
  if (options.maxAgeMs !== undefined && options.stateDir === undefined)
    throw optionError("--max-age needs a folder to remember other hosts' answers in. Give --state DIR.");
}

function folderOf(target: string, { baseUrl, cacheDir, writeSitemap }: AuditJobOptions): SiteFolder | undefined {
  if (!isFile(target)) {
    if (/^(?:\.{0,2}\/(?!\/)|[\w-]+(?:\/|$))/.test(target) && !/^localhost\b/.test(target))
      throw optionError(
        `There is no folder at ${target}. Give a built site's folder, or an address such as example.com.`,
      );
    if (baseUrl) throw optionError(`--base-url is for a folder, and there is none at ${target}.`);
    return undefined;
  }
  if (!statSync(target).isDirectory())
    throw optionError(`${target} is a file. Give the site's folder, or its address.`);
  if (cacheDir) throw optionError("A folder cannot be audited with --cache, which would replay its earlier files.");
  if (writeSitemap !== undefined && !baseUrl)
    throw optionError("A folder's sitemap needs the address where the site will live. Give --base-url.");
  return siteFolder(target, { baseUrl: baseUrl && addressOf(baseUrl) });
}

/** Turns an audit's options into a spider's. */
export async function planAudit(options: AuditJobOptions): Promise<Plan<{ passed: boolean }>> {
  checkOptions(options);
  const {
    target,
    baseUrl: _,
    external,
    allow,
    deny,
    ignore,
    baseline,
    before,
    redirects,
    maxAgeMs = options.stateDir === undefined ? undefined : WEEK_MS,
    failOn,
    onResult,
    pages,
    links,
    ...own
  } = options;
  const folder = folderOf(String(target), options);
  if (pages !== undefined && pages === links) throw optionError(`${pages} is named as an output twice.`);
  const warnings: string[] = [];
  const warn = (message: string): void => void warnings.push(message);
  let outcome: AuditResult<string> | undefined;
  const tables: Extension = {
    name: "audit-tables",
    provides: {
      tables: {
        ...(pages !== undefined && { [pages]: () => outcome?.pages() }),
        ...(links !== undefined && { [links]: () => outcome?.links() }),
      },
    },
    setup({ logger }) {
      for (const warning of warnings) logger.warn(warning);
    },
    on: {
      audit(result) {
        outcome = result;
      },
    },
  };
  const plugin = audit<string>({
    root: folder?.baseUrl,
    allowDomains: own.allowDomains === undefined ? undefined : [own.allowDomains].flat(),
    baseline: typeof baseline === "string" ? await readBaseline(baseline, warn) : baseline,
    before: typeof before === "string" ? await readBefore(before, warn) : before,
    ...{ external, allow, deny, ignore, failOn, maxAgeMs, onResult },
  });
  const spider = {
    discoverSitemaps: true,
    guards: true,
    ...own,
    startUrls: [folder?.startUrl ?? addressOf(String(target)), ...(Array.isArray(own.startUrls) ? own.startUrls : [])],
    plugins: [
      ...(own.plugins ?? []),
      tables,
      redirects === undefined ? [] : redirectsFile(redirects, () => outcome),
      plugin,
      folder ?? [],
    ],
  };
  return { spider: spider as AnySpiderOptions, extra: () => ({ passed: outcome?.passed ?? false }) };
}
