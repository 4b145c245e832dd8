import { fileURLToPath } from "node:url";
import type { Failure } from "../contract/page.ts";
import { codeOf, crawlError, messageOf } from "../errors.ts";
import type { Control } from "./control.ts";

/** Starts the label under which handlers' errors are counted. */
export const HANDLER_ERRORS = "Handler errors";

const FRAMES_SHOWN = 5;
const LIBRARY = /^node:|[\\/]node_modules[\\/]|[\\/]packages[\\/][\w-]+[\\/]dist[\\/](?:index|plugin|chunk-)/;
const handlerErrors = new WeakSet<object>();

/** Wraps what a handler threw, so that it is logged with its place in the user's code. */
export function handlerError(name: string, error: unknown): Error {
  const wrapped = crawlError(codeOf(error) ?? "CRAWL_HANDLER", `Handler "${name}" failed: ${messageOf(error)}`, error);
  handlerErrors.add(wrapped);
  return wrapped;
}

/** The `file:line:column` of each frame of a stack, without those of libraries unless there are no others. */
function placesOf(error: unknown): string[] {
  const frames = String(Object(error).stack ?? "").matchAll(/^\s+at (?:.*? \(|async )?(.+:\d+:\d+)\)?$/gm);
  const all = Array.from(frames, ([, place = ""]) => (place.startsWith("file:") ? fileURLToPath(place) : place));
  const own = all.filter((place) => !LIBRARY.test(place));
  return (own.length > 0 ? own : all).slice(0, FRAMES_SHOWN);
}

/** Counts and logs the requests that were given up on. */
export class FailureLog {
  readonly #control: Control;
  readonly #placesShown = new Set<string>();

  constructor(control: Control) {
    this.#control = control;
  }

  add({ url, reason, request, response, error, counted }: Failure): void {
    const { counters, logger, plainLogger } = this.#control;
    if (counted) {
      counters.add("failed");
      counters.addTo("failures", response ? `HTTP ${response.status}` : (codeOf(error) ?? "error"));
    }
    if (request.errorHandler !== undefined) return;
    const stack = handlerErrors.has(Object(error)) ? this.#stackOnce((error as Error).cause) : "";
    const fields = { url, ...(response ? { status: response.status } : { err: error }) };
    (counted ? plainLogger : logger).warn(`${url} failed: ${reason}${stack}`, fields);
  }

  #stackOnce(thrown: unknown): string {
    const places = placesOf(thrown);
    const line = places[0]?.replace(/^.*[\\/]|:\d+$/g, "");
    this.#control.counters.addTo("counts", line ? `${HANDLER_ERRORS} at ${line}` : HANDLER_ERRORS);
    if (!line || this.#placesShown.has(line)) return "";
    this.#placesShown.add(line);
    return ` (at ${places.join(", from ")})`;
  }
}
