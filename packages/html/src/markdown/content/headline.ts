import type { Node } from "../node.ts";
import { HEADINGS } from "../tags.ts";
import { outermost, textIn } from "../walk.ts";

const LONGEST_HEADLINE = 300;

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

/** The heading that names the page: the one that says most of what its `<title>` says, or else the nearest `<h1>`. */
export function headlineOf(root: Node, title: string, core: Node): Node | undefined {
  const titled = lettersOf(title.slice(0, LONGEST_HEADLINE * 2));
  let best: Node | undefined;
  let bestScore = 0;
  for (const heading of outermost(root, ({ name }) => HEADINGS.has(name))) {
    if (heading.first > core.last) break;
    if (heading.length === 0 || heading.length > LONGEST_HEADLINE) continue;
    const letters = lettersOf(textIn(heading));
    const [shorter, longer] = letters.length < titled.length ? [letters, titled] : [titled, letters];
    const isMatch = longer.includes(shorter) && (shorter === letters || heading.name === "h1");
    const share = isMatch ? shorter.length / (longer.length || 1) : 0;
    const score = (share > 0.3 ? 1 + share : 0) + (heading.name === "h1" ? (heading.linked > 0 ? 0.5 : 1.4) : 0);
    if (score > bestScore || (score > 0 && score === bestScore && heading.first < core.first))
      [best, bestScore] = [heading, score];
  }
  return best;
}
