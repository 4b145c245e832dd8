import { setTimeout as sleep } from "node:timers/promises";
import type { Request } from "@crawl/core";
import type { Tab } from "../chromium/tab.ts";
import type { Subrequests } from "../network/subrequests.ts";
import type { Settings, Steps } from "../options.ts";
import type { Capture } from "./capture.ts";

/** A page that is open, and what is to be done to it. */
export interface Scene {
  tab: Tab;
  request: Request;
  steps: Steps;
  settings: Settings;
  subrequests: Subrequests;
  capture: Capture | undefined;
  /** When the page's time is up, by `performance.now()`. */
  deadline: number;
  warn: (message: string) => void;
}

/** The share of a page's time that is kept for reading it. */
const RESERVE = 0.2;

/** When clicking, scrolling and waiting for more must end. */
export const endOfSteps = ({ deadline, settings }: Scene): number => deadline - settings.timeoutMs * RESERVE;

const POLL_MS = 25;
/** A page has settled when it has asked for nothing for this long. */
export const QUIET_MS = 250;

export async function until(isDone: () => boolean | Promise<boolean>, everyMs = POLL_MS): Promise<void> {
  while (!(await isDone())) await sleep(everyMs);
}

/** Waits for the page's requests, within `settleMs` and half of the time that is left. */
export function settled({ settings, subrequests, deadline }: Scene): Promise<void> {
  const start = performance.now();
  const longest = Math.min(settings.settleMs, (deadline - start) / 2);
  return until(() => {
    const waited = performance.now() - start;
    return waited >= longest || (waited >= QUIET_MS && subrequests.isQuiet(QUIET_MS));
  });
}
