import { readFileSync } from "node:fs";
import Sequencer from "@jest/test-sequencer";

/** What a test file imports to start the command, Chromium, Redis or another program. */
const STARTS_PROGRAMS = /\/(command|chromium|render|redis-server)\.ts"|"node:child_process"/;

/**
 * Starts the slowest test files first, so that no worker is left with a long one at the end. Jest does that by itself
 * once it has timed them. Until then it goes by their size, although some of the slowest are short.
 */
export default class SlowestFirst extends Sequencer {
  async sort(tests) {
    const sorted = await super.sort(tests);
    const isLikelySlow = ({ duration, path }) =>
      duration === undefined && STARTS_PROGRAMS.test(readFileSync(path, "utf8"));
    return [...sorted.filter(isLikelySlow), ...sorted.filter((test) => !isLikelySlow(test))];
  }
}
