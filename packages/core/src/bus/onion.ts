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

function wrap<Item>(next: Next, { name, hooks, pagesOnly, context }: Member<Item>): Next {
  const layer: Next = async (request) => {
    try {
      const fetched = await hooks.fetch?.(request, next, context);
      if (fetched) return fetched;
      throw new Error("it returned nothing, instead of the result of next(request)");
    } catch (error) {
      // An error with a code is a known way for a request to fail; any other is the plugin's own fault.
      throw codeOf(error) ? error : blame(name, "fetch", error);
    }
  };
  return pagesOnly ? (request) => (countsAsPage(request) ? layer : next)(request) : layer;
}
