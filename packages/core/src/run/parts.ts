import { Bus, type Member } from "../bus/bus.ts";
import type { Frontier } from "../contract/frontier.ts";
import type { Request } from "../contract/request.ts";
import { codeOf, messageOf } from "../errors.ts";
import type { Intake } from "./admission.ts";
import { Committer } from "./committer.ts";
import type { Control } from "./control.ts";
import { Delivery } from "./delivery.ts";
import { FailureLog } from "./failure-log.ts";
import type { Ledger } from "./ledger.ts";
import { Network } from "./network.ts";
import { Outputs } from "./outputs.ts";

/** What exists before the plugins are set up. */
export interface Foundation {
  readonly control: Control;
  readonly frontier: Frontier;
  readonly ledger: Ledger;
  readonly resumed: boolean;
}

/** A request in progress. */
export interface InFlight {
  readonly request: Request;
  abandon: () => Promise<void>;
}

/** The parts of one run, made together once the hooks are known. None is replaced afterwards. */
export interface Parts<Item> extends Foundation, Intake<Item> {
  readonly network: Network<Item>;
  readonly outputs: Outputs<Item>;
  readonly committer: Committer<Item>;
  readonly delivery: Delivery<Item>;
  readonly failureLog: FailureLog;
  readonly startPages: Map<string, Request>;
  /** Not a Set: V8 chains a busy Set's old tables together, which keeps their members from being collected young. */
  readonly inFlight: InFlight[];
  /** Ends the run after an error from an exporter or a commit. A closed pipe only pauses it. */
  readonly onWriteError: (error: unknown) => void;
  /** How many requests this run has added to the frontier. */
  readonly queued: () => number;
}

export function connect<Item>(foundation: Foundation, members: readonly Member<Item>[]): Parts<Item> {
  const { control, frontier, ledger } = foundation;
  const { counters } = control;
  const bus = new Bus(members);
  const outputs = new Outputs(members);
  function onError(error: unknown): void {
    if (codeOf(error) === "EPIPE") {
      const failure = outputs.isQuietClose(error) ? undefined : messageOf(error);
      if (failure) control.logger.warn(failure, { err: error });
      control.end({ reason: "closed", now: true, paused: true, failure });
    } else control.fail(error);
  }
  const committer = new Committer({
    frontier,
    outputs,
    ledger,
    counters,
    onError,
    onReject(error) {
      counters.add("rejected");
      control.logger.warn(`An item that is not JSON was left out: ${messageOf(error)}`);
    },
    onRoom: () => control.wakeup.wake(),
  });
  const inFlight: InFlight[] = [];
  let queued = 0;
  return {
    ...foundation,
    bus,
    outputs,
    committer,
    inFlight,
    network: new Network({ members, bus, counters, inFlight }),
    delivery: new Delivery(bus, counters, committer),
    failureLog: new FailureLog(control),
    onWriteError: onError,
    startPages: new Map(),
    onQueued: () => void queued++,
    queued: () => queued,
  };
}
