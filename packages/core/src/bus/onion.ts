import type { Awaitable, Fetched } from "../contract/page.ts";
import type { Next, Stage } from "../contract/plugin.ts";
import { blame, codeOf, crawlError } from "../errors.ts";
import { countsAsPage } from "../roles.ts";
import type { Member } from "./bus.ts";

const STAGES: readonly Stage[] = ["guard", "flow", "prepare", "cache", "pace", "render", "transport"];

const unanswered: Next = async ({ url }) => {
  throw crawlError("CRAWL_NO_TRANSPORT", `No transport answered the request for ${url}.`);
};

/** Nests the `fetch` hooks. `meter` wraps the stages that use the network; `side` leaves out the guards. */
export function buildOnion<Item>(
  members: readonly Member<Item>[],
  meter: (network: Next) => Next,
): { main: Next; side: Next } {
  const layers = members.filter(({ hooks }) => hooks.fetch);
  const stageOf = ({ stage }: Member<Item>): Stage => stage ?? "prepare";
  const stray = layers.find((layer) => !STAGES.includes(stageOf(layer)));
  if (stray) {
    throw crawlError(
      "CRAWL_BAD_PLUGIN",
      `Plugin "${stray.name}" has an unknown stage. Use one of: ${STAGES.join(", ")}.`,
    );
  }
  if (!layers.some((layer) => stageOf(layer) === "transport")) {
    throw crawlError(
      "CRAWL_NO_TRANSPORT",
      "No transport plugin can fetch pages. Add one: use(http()), from @crawl/http.",
    );
  }
  const nest = (stages: readonly Stage[], inner: Next): Next =>
    stages.flatMap((stage) => layers.filter((layer) => stageOf(layer) === stage)).reduceRight(wrap, inner);
  const side = nest(STAGES.slice(1, -2), meter(nest(STAGES.slice(-2), unanswered)));
  return { main: nest(["guard"], side), side };
}

function wrap<Item>(inner: Next, { name, hooks, pagesOnly, context }: Member<Item>): Next {
  /** What the inner layers gave for the call that is under way. It is read only before that call has returned. */
  let passedOn: Promise<Fetched> | undefined;
  let isCalling = false;
  const next: Next = (request) => {
    const fetching = inner(request);
    if (isCalling) passedOn = fetching;
    return fetching;
  };
  // An error with a code is a known way for a request to fail; any other is the plugin's own fault.
  const refuse = (error: unknown): Promise<never> =>
    Promise.reject(codeOf(error) ? error : blame(name, "fetch", error));
  const check = (fetched: Fetched | undefined): Awaitable<Fetched> =>
    fetched || refuse(new Error("it returned nothing, instead of the result of next(request)"));
  const layer: Next = (request) => {
    try {
      isCalling = true;
      const fetching = hooks.fetch?.(request, next, context);
      // A hook that only passes the request on costs no promise.
      return passedOn !== undefined && fetching === passedOn ? passedOn : Promise.resolve(fetching).then(check, refuse);
    } catch (error) {
      return refuse(error);
    } finally {
      isCalling = false;
      passedOn = undefined;
    }
  };
  return pagesOnly ? (request) => (countsAsPage(request) ? layer : inner)(request) : layer;
}
