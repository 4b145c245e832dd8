import { provided } from "../bus/provided.ts";
import { routeOf } from "../bus/route.ts";
import type { Context, Hooks } from "../contract/plugin.ts";
import type { Request, Target } from "../contract/request.ts";
import { withFields } from "../logger.ts";
import { keyOf } from "../url.ts";
import type { Foundation } from "./parts.ts";
import { withBody } from "./requests.ts";

/** The part of a context that works one way during the set-up, and another once all hooks are known. */
export interface Phase extends Pick<Context, "capacity" | "emit" | "commit"> {
  add: (targets: readonly Target[], parent?: Request) => Promise<void>;
  hooks: readonly Pick<Hooks, "provides">[];
  fetch: (plugin: string, ...call: Parameters<Context["fetch"]>) => ReturnType<Context["fetch"]>;
  checkHandlers: (names: { handler: string | null; errorHandler?: string }) => void;
}

export function contextOf(plugin: string, foundation: Foundation, phase: () => Phase): Context {
  const { control, frontier, ledger, resumed } = foundation;
  return {
    logger: withFields(control.logger, { plugin }),
    stats: control.counters.stats,
    resumed,
    shared: frontier.sharedId !== undefined,
    signal: control.signal,
    storage: ledger.storage("crawl", plugin),
    lasting: ledger.storage("lasting", plugin),
    get capacity() {
      return phase().capacity;
    },
    add: (targets, parent) => phase().add([targets].flat(), parent),
    fetch: (request) => phase().fetch(plugin, request),
    emit: (name, event) => phase().emit(name, event),
    count(label, amount = 1, during) {
      const add = (): void => control.counters.addTo("counts", label, amount);
      if (during) ledger.tie(during, add);
      else add();
    },
    stop: (reason, { failure } = {}) => control.end({ reason, now: true, failure, atLimit: failure === undefined }),
    provided: (kind) => provided(phase().hooks, kind),
    commit: () => phase().commit(),
    keyOf: (request) => keyOf(withBody({ ...request, url: URL.parse(request.url)?.href ?? request.url })),
    route(rule) {
      phase().checkHandlers({ handler: rule.handler ?? null, errorHandler: rule.errorHandler });
      return routeOf(rule);
    },
  };
}
