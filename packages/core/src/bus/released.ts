import type { SkipMeaning } from "../contract/page.ts";

/** Plugins written for version 0.1 skip for these reasons without saying what they mean. Never add to it. */
export const UNDECLARED_SKIPS: Readonly<Record<string, SkipMeaning>> = {
  filtered: { chosen: true },
  "no-rule": { chosen: true },
  depth: { limit: "max-depth" },
};
