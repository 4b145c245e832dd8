import { AssertionError } from "node:assert";
import type { Awaitable } from "../contract/page.ts";
import { messageOf } from "../errors.ts";

export type Item = { url: string; text: string };

export const TEXT = 'a, "quoted"\nline\t<&> é 東京 🙂';

/** The rules of the exporter contract, as a failing check quotes them. */
const RULES = {
  write: "write() must store every item that it is given, and have done so when its promise settles",
  once: "write() must store each item once, and nothing else",
  text: "write() must keep text as it is, with its quotes, line breaks and Unicode",
  empty: "a crawl with no items must leave an output that can be read, and is empty",
  reject: "write() must pass an item that it cannot store to the reject() that open() is given, and go on",
  failure: "a run that fails must leave the earlier output whole, so replace it only in publish()",
  resume: "a resumed crawl must keep what was committed, so neither open() nor close({ resumable: true }) may drop it",
  position: "open() must discard what was written after `position`, or all of this crawl's items if there is none",
  earlier: "open() may discard only this crawl's items, never an earlier crawl's",
};
type Rule = keyof typeof RULES;

export const broken = (rule: Rule, evidence: string): Error =>
  new AssertionError({ message: `Broken rule: ${RULES[rule]}. ${evidence}` });

/** Blames a rule for an error that the exporter or its reader throws. */
export async function under<T>(rule: Rule, step: () => Awaitable<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    throw Object.assign(broken(rule, `This was thrown: ${messageOf(error)}`), { cause: error });
  }
}

/** The run must end with the error that the suite planted, and no other. */
export async function failing(rule: Rule, run: Promise<unknown>, planted: RegExp): Promise<void> {
  const outcome = await run.then(() => "no error", messageOf);
  if (!planted.test(outcome)) throw broken(rule, `A run that was made to fail with ${planted} ended with: ${outcome}`);
}

/** Checks the items that were read back. `rules` names the rule to blame. Without `repeated`, repeats are allowed. */
export function compare(found: Item[], expected: Item[], rules: { missing: Rule; repeated?: Rule }): void {
  const counts = new Map(expected.map(({ url }) => [url, 0]));
  for (const { url, text } of found) {
    const count = counts.get(String(url));
    if (count === undefined) throw broken("once", `An item that was never given has the url ${JSON.stringify(url)}.`);
    if (String(text) !== TEXT)
      throw broken("text", `${JSON.stringify(TEXT)} was read back as ${JSON.stringify(text)}.`);
    counts.set(String(url), count + 1);
  }
  function check(rule: Rule | undefined, fault: string, isFaulty: (count: number) => boolean): void {
    const urls = [...counts].flatMap(([url, count]) => (isFaulty(count) ? url : []));
    if (rule && urls.length > 0)
      throw broken(rule, `${urls.length} of ${counts.size} are ${fault}, such as ${urls[0]}.`);
  }
  check(rules.missing, "missing", (count) => count === 0);
  check(rules.repeated, "repeated", (count) => count > 1);
}
