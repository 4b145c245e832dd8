import { byPlainness, type Layout } from "@crawl/html/paths";
import type { Manifest, Saved } from "./manifest.ts";

/** The host with the most pages. */
function mainHost(all: readonly Saved[]): string | undefined {
  const counts = new Map<string, number>();
  for (const { url, isAsset } of all) {
    const host = isAsset ? undefined : new URL(url).host;
    if (host) counts.set(host, (counts.get(host) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1] || byPlainness(a[0], b[0]))[0]?.[0];
}

/** `/guide/` and `/guide/index.html` are one file if they are the same, since their references then lead the same way. */
const twinKey = ({ url, digest }: Saved): string => `${digest} ${url.replace(/\/index\.html?$/, "/")}`;

/** Gives a path to each saved URL that has none, or whose path has been taken by something else. Pages choose first. */
export function place(manifest: Manifest, layout: Layout): void {
  const all = [...manifest.saved.values()].sort(
    (a, b) => Number(!!a.isAsset) - Number(!!b.isAsset) || byPlainness(a.url, b.url),
  );
  manifest.host ??= mainHost(all);
  const byTwin = new Map<string, string>();
  const owners = new Map<string, string>();
  for (const saved of all) {
    const twin = twinKey(saved);
    const { file } = saved;
    const isKept = file !== undefined && (owners.get(file) ?? twin) === twin && layout.kindOf(file) !== "other";
    saved.file = isKept ? file : (byTwin.get(twin) ?? layout.assign(saved.url, manifest.host, saved.extension));
    byTwin.set(twin, saved.file);
    owners.set(saved.file, twin);
  }
}
