/** What `files` takes. */
export interface FilesOptions {
  /** The folder for the files and their `manifest.jsonl`. It is made if need be. */
  dir: string;
  /** The largest file, after decompression. Default: 1 GiB. */
  maxBytes?: number;
  /** Whether a file that an earlier crawl left in the folder is kept without asking the server. Default: only when resuming. */
  keepExisting?: boolean;
  /** Whether the crawl can go on after a limit, so that items which still wait for files stay queued. Default: false. */
  resumable?: boolean;
  /**
   * For use with the `incremental` plugin: files are renewed by conditional requests, and those that the site has removed
   * leave the manifest. A file with no ETag or Last-Modified is fetched again after `maxAgeMs` (7 days). Default: false.
   */
  incremental?: boolean | { maxAgeMs?: number };
}

export interface Settings extends Required<Pick<FilesOptions, "dir" | "maxBytes" | "resumable">> {
  keepExisting: boolean | undefined;
  /** False only if the options show that the crawl has no state, from which a held run could be accepted. */
  mayHaveState: boolean;
  incremental: { maxAgeMs: number } | undefined;
}

export const optionError = (message: string): Error => Object.assign(new Error(message), { code: "CRAWL_BAD_OPTION" });

export function settingsOf(options: FilesOptions): Settings {
  const { dir, maxBytes = 2 ** 30, keepExisting, resumable = false, incremental, ...others } = options;
  for (const name of Object.keys(others)) throw optionError(`Files have no option "${name}".`);
  if (typeof dir !== "string" || dir === "") throw optionError("Files need the name of a folder.");
  if (!(maxBytes >= 1)) throw optionError(`The maxBytes of files must be 1 or more, not ${maxBytes}.`);
  const { maxAgeMs = 7 * 86_400_000 } = typeof incremental === "object" ? incremental : {};
  const mayHaveState = options.resumable !== false || Boolean(incremental);
  return { dir, maxBytes, keepExisting, resumable, mayHaveState, incremental: incremental ? { maxAgeMs } : undefined };
}
