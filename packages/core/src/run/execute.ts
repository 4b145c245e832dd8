import { attempt, Bus } from "../bus/bus.ts";
import { checkNeeds } from "../bus/check.ts";
import type { Plugin } from "../contract/plugin.ts";
import type { StartUrls } from "../contract/request.ts";
import type { Result } from "../contract/result.ts";
import type { Control } from "./control.ts";
import { finish } from "./finish.ts";
import { loop } from "./loop.ts";
import type { Parts } from "./parts.ts";
import { splitStartUrls } from "./seeds.ts";
import { Setup } from "./setup.ts";
import { foundationOn, openFrontier, start } from "./start.ts";

/** A run from start to end. Whatever fails, everything that was opened is closed, and the first error is thrown. */
export async function execute<Item>(
  control: Control,
  plugins: readonly Plugin<Item>[],
  startUrls: StartUrls,
): Promise<Result> {
  checkNeeds(plugins);
  const { listed, stream } = splitStartUrls(startUrls);
  let setup: Setup<Item> | undefined;
  let parts: Parts<Item> | undefined;
  const frontier = await openFrontier(control, plugins, () => setup?.bus ?? new Bus([]));
  const step = <T>(task: () => Promise<T> | undefined): Promise<T | undefined> =>
    (async () => task())().catch((error: unknown) => void control.fail(error));

  let over = false;
  const finished = await step(async () => {
    setup = new Setup(await foundationOn(frontier, control), plugins, listed);
    parts = await setup.run();
    const mayFetch = await start(parts, setup.added, listed);
    parts.committer.start();
    if (mayFetch) await loop(parts, stream);
    await parts.committer.stop();
    over = control.ending === undefined;
    const ended = await finish(parts);
    // If the reader stopped while withheld items were being written to it, the state is kept, so that it can get the
    // rest.
    over &&= !(ended.result.paused && parts.outputs.withholds);
    return ended;
  });
  const result = finished?.result;
  control.abortRequests();
  for (const { name, hooks } of setup?.members.reverse() ?? [])
    await step(() => attempt(name, "dispose", () => hooks.dispose?.()));
  const end =
    result && !control.hasThrown
      ? { over, reason: result.reason, atLimit: result.atLimit, ...(finished?.refused && { refused: true }) }
      : { over: false, reason: "error" };
  const closed = await step(() => frontier.close(end));
  await step(() => parts?.outputs.close(closed?.resumable ?? frontier.durable));
  await step(async () => closed?.last?.());
  if (!result || control.hasThrown) throw control.ending?.error;
  return result;
}
