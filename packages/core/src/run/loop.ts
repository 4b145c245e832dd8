import type { Target } from "../contract/request.ts";
import type { Parts } from "./parts.ts";
import { feed } from "./seed-stream.ts";
import { Visit } from "./visit.ts";

/** Leases and visits until the queue is dry or the run is ended. Afterwards no lease is held. */
export async function loop<Item>(
  parts: Parts<Item>,
  startUrls: Iterable<Target> | AsyncIterable<Target> | undefined,
): Promise<void> {
  const { bus, committer, control, delivery, frontier, inFlight } = parts;
  let isFeeding = startUrls !== undefined && !control.ending;
  const fed = (startUrls && isFeeding ? feed(parts, startUrls) : undefined)?.then(() => {
    isFeeding = false;
    control.wakeup.wake();
  });
  try {
    // A worker may be given any start URL, so it must have seen them all to know which origins to trust.
    while (isFeeding && frontier.sharedId && !control.ending) await control.wakeup.wait();
    while (!control.ending) {
      if (inFlight.length >= bus.capacity.concurrency || committer.full) {
        await control.wakeup.wait();
        continue;
      }
      const lease = await frontier.lease();
      if (typeof lease === "object") begin(parts, new Visit(parts, lease));
      else if (lease === "interrupted") continue;
      else if (lease === "spent" || delivery.overQuota) await endAtQuota(parts);
      else if (isFeeding) await (frontier.size === 0 && !control.ending && control.wakeup.wait());
      else if (!(await idle(parts))) break;
    }
  } catch (error) {
    control.fail(error);
  }
  await drain(parts);
  await Promise.all(inFlight.map((visit) => visit.abandon())).catch((error) => control.fail(error));
  await fed;
}

function begin<Item>({ control, inFlight }: Parts<Item>, visit: Visit<Item>): void {
  inFlight.push(visit);
  if (control.halted) return;
  visit.perform().then(
    () => {
      if (!control.halted) inFlight.splice(inFlight.indexOf(visit), 1);
      control.wakeup.wake();
    },
    (error: unknown) => control.fail(error),
  );
}

async function drain<Item>({ control, inFlight }: Parts<Item>): Promise<void> {
  while (inFlight.length > 0 && !control.halted) await control.wakeup.wait();
}

async function endAtQuota<Item>({ bus, committer, control, delivery }: Parts<Item>): Promise<void> {
  await committer.commit();
  const hasAllItems = delivery.overQuota || control.counters.stats.items >= bus.capacity.items;
  // What is still in flight can only find more, and is not waited for.
  control.end({ reason: hasAllItems ? "max-items" : "max-pages", now: true, atLimit: true });
}

/** Runs the `idle` hooks, and tells whether there is more to do. */
async function idle<Item>(parts: Parts<Item>): Promise<boolean> {
  const { bus, committer, control, delivery, frontier } = parts;
  await drain(parts);
  await committer.commit();
  if (control.ending || delivery.overQuota) return true;
  return committer.between(async () => {
    const queued = parts.queued();
    const found = await bus.idle();
    const refined = await delivery.refine(found);
    delivery.deliver(undefined, refined, Math.max(0, bus.capacity.items - control.counters.stats.items));
    return found.length > 0 || parts.queued() > queued || frontier.size > 0;
  });
}
