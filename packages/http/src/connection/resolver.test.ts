import { setTimeout as sleep } from "node:timers/promises";
import { crawlWith } from "../../../../test/engine.ts";
import { serve, times } from "../../../../test/support.ts";

async function crawlNames(lookup, options) {
  const { origin } = await serve({ "*": "" });
  const urls = times(30, (n) => origin.replace("127.0.0.1", `${n % 5 ? "sound" : "dead"}${n}.test`));
  const { items, failures } = await crawlWith(urls, { lookup, timeoutMs: 1000, maxOutageMs: 0, ...options });
  return [items.length, failures.map(({ url, error }) => `${new URL(url).hostname.slice(0, 4)} ${error.code}`)];
}

test("names that wait for a thread behind dead ones do not time out", async () => {
  const jobs = [];
  let threads = 2;
  async function lookup(...job) {
    jobs.push(job);
    if (threads === 0) return;
    for (threads--; jobs.length > 0; ) {
      const [name, , answer] = jobs.shift();
      if (name.startsWith("sound")) await sleep(1).then(() => answer(null, [{ address: "127.0.0.1", family: 4 }]));
      else await sleep(700).then(() => answer(Object.assign(new Error("no answer"), { code: "EAI_AGAIN" })));
    }
    threads++;
  }
  expect(await crawlNames(lookup, { retries: 0 })).toEqual([24, times(6, () => "dead EAI_AGAIN")]);
});

test("a name that is never answered times out, and its retry waits for the same look-up", async () => {
  const dead = [];
  const lookup = (name, _, answer) => (name.startsWith("dead") ? dead.push(name) : answer(null, "127.0.0.1", 4));
  expect(await crawlNames(lookup, { retries: 1 })).toEqual([24, times(6, () => "dead ETIMEDOUT")]);
  expect(dead).toHaveLength(6);
});
