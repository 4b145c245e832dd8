import type { SkipMeaning } from "../contract/page.ts";

/**
 * Default meanings of skip reasons, for plugins written for version 0.1, which had no `skipReasons`. Never add to it.
 */
export const UNDECLARED_SKIPS: Readonly<Record<string, SkipMeaning>> = {
  filtered: { chosen: true },
  "no-rule": { chosen: true },
  depth: { limit: "max-depth" },
};
