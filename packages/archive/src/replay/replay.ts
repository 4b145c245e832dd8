import { resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Context, Extension, RawReply, Request, Skip } from "@crawl/core";
import { optionError } from "../errors.ts";
import { partsOf } from "../names.ts";
import { readStored, type Stored } from "../read/stored.ts";
import { Catalog } from "./catalog.ts";

const NO_ROBOTS: RawReply = {
  status: 404,
  statusText: "",
  headers: [],
  read: async () => undefined,
  abort() {},
  latencyMs: 0,
};

/** The robots plugin's own fetch, as opposed to a link to the file. */
const asksForRules = ({ url, auxiliary, resource, handler }: Request): boolean =>
  auxiliary === true && (!resource || handler === undefined) && new URL(url).pathname === "/robots.txt";

const isNamed =
  (pattern: RegExp) =>
  ([name]: readonly [string, string]) =>
    pattern.test(name);
const isCoding = isNamed(/^content-encoding$/i);
/** Some tools keep the server's Content-Length beside a body that they have decoded. */
const isFraming = isNamed(/^(?:transfer-encoding|content-length)$/i);

async function answer(catalog: Catalog, request: Request, { logger }: Context): Promise<RawReply | Skip> {
  const { url, method = "GET" } = request;
  const found = catalog.find(url, method, request.body) ?? (method === "HEAD" ? catalog.find(url, "GET") : undefined);
  // A missing robots.txt must forbid nothing, or it would hide the archived pages.
  if (!found) return asksForRules(request) ? NO_ROBOTS : { skip: "not-archived" };
  // The files are read synchronously. Without a pause, nothing else would be heard: no signal, and no thread's answer.
  await nextTurn();
  const [latest, original] = found;
  const revisit = latest === original ? undefined : await readStored(latest);
  revisit?.close();
  const stored = await readStored(original);
  const head: Stored = revisit && revisit.status !== 0 && revisit.status !== 304 ? revisit : stored;
  const headers = [
    ...head.headers.filter((header) => !isCoding(header) && (method === "HEAD" || !isFraming(header))),
    ...stored.headers.filter(isCoding),
  ];
  if (stored.truncated && method !== "HEAD" && head.status < 300)
    logger.warn(`The archive has only the first part of ${url} (truncated: ${stored.truncated}).`, { url });
  const read = async (): Promise<Buffer | undefined> =>
    method === "HEAD" ? undefined : (await stored.body.next()).value;
  return { status: head.status, statusText: head.statusText, headers, read, abort: stored.close, latencyMs: 0 };
}

/**
 * Answers every request from WARC files, and the numbered files that continue them, in place of the network. A URL that
 * they lack is skipped as `not-archived`. Of several answers for one URL, the latest counts.
 *
 * ```ts
 * engine.use(http({ retries: 0 })).use(replay("site.warc.gz"));
 * ```
 */
export function replay(files: string | readonly string[]): Extension {
  const given = [files].flat();
  if (given.length === 0 || !given.every((path) => typeof path === "string" && path !== ""))
    throw optionError("A replay needs the names of WARC files.");
  let run: { catalog: Catalog; context: Context };
  return {
    name: "replay",
    needs: ["http"],
    provides: {
      wires: { replay: (request) => answer(run.catalog, request, run.context) },
      storedPages: { replay: () => run.catalog.pages() },
    },
    async setup(context) {
      const catalog = new Catalog(context);
      run = { catalog, context };
      try {
        for (const path of new Map(given.flatMap(partsOf).map((path) => [resolve(path), path])).values())
          await catalog.read(path);
      } catch (error) {
        catalog.close();
        throw error;
      }
      const { orphans } = catalog;
      if (orphans > 0)
        context.logger.warn(
          `Revisits refer to responses that are in earlier archives: ${orphans}. Give those files too.`,
        );
      return { dispose: () => catalog.close() };
    },
  };
}
