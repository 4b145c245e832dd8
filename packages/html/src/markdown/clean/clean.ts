import { measure } from "../measure.ts";
import type { Node } from "../node.ts";
import { cleanCode } from "./code.ts";
import { dropControls } from "./controls.ts";
import { dropHidden } from "./hidden.ts";
import { dropRepeatedSamples } from "./samples.ts";
import { labelTabs } from "./tabs.ts";

/** Leaves only what a reader sees or can open, and measures that. The root must have been measured before. */
export function cleanUp(root: Node): { hadPermalinks: boolean } {
  // Tabs come first, since a label shows that a hidden element is a panel.
  labelTabs(root);
  const hiddenSamples = dropHidden(root);
  cleanCode(root);
  dropRepeatedSamples(root, hiddenSamples);
  const hadPermalinks = dropControls(root);
  measure(root);
  return { hadPermalinks };
}
