import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import type { Extension } from "@crawl/core";
import { messageOf, optionError } from "../errors.ts";
import { WARC_EXTENSION } from "../names.ts";
import { Recorder } from "./recorder.ts";

/** What `warc` takes besides the file's name. */
export interface WarcOptions {
  /** Once a file has this size, the next begins. Default: 1,000,000,000. */
  maxBytes?: number;
  /** For an incremental crawl: adds to the file if it exists, and writes what is unchanged as a revisit. Default: false. */
  incremental?: boolean;
}

/**
 * Writes each request and response to a WARC file, without cookies, credentials or log-ins.
 *
 * ```ts
 * engine.use(http()).use(warc("site.warc.gz"));
 * ```
 */
export function warc(path: string, { maxBytes = 1e9, incremental = false }: WarcOptions = {}): Extension {
  if (typeof path !== "string" || !WARC_EXTENSION.test(path))
    throw optionError(`The name of a WARC file must end in .warc.gz or .warc, not "${path}".`);
  if (dirname(path).includes("{time}"))
    throw optionError(`${path}: {time} can be in a WARC file's name, but not in its folder's.`);
  if (!(maxBytes >= 1)) throw optionError(`The maxBytes of a WARC file must be 1 or more, not ${maxBytes}.`);
  let recorder: Recorder;
  return {
    name: "warc",
    needs: ["http"],
    stage: "guard",
    provides: { wires: { warc: (request, send) => recorder.tap(request, send) }, sideFiles: { [path]: true } },
    async setup(context) {
      await mkdir(dirname(path), { recursive: true }).catch((error: unknown) => {
        throw optionError(`Cannot write ${path}: ${messageOf(error)}`);
      });
      const run = new Recorder(context, { path, maxBytes, incremental });
      recorder = run;
      return {
        beforeCrawl: () => run.makeUp(),
        fetch: (request, next) => run.fetch(request, next),
        on: {
          requeue: ({ request, requeue }) => run.requeue(request, requeue),
          finish: ({ request }) => run.finish(request),
        },
        exporter: {
          open: (start) => run.open(start),
          write() {},
          sync: () => run.sync(),
          publish: () => run.publish(),
          close: ({ resumable }) => run.close(resumable),
        },
      };
    },
  };
}
