import type { Stats } from "@crawl/core";
import { type Change, KINDS } from "../night.ts";
import { formatCount } from "../units.ts";
import { choice, pagedList, searchBox } from "./controls.ts";
import { FEW } from "./findings.ts";
import { html, type Markup } from "./markup.ts";

/** The controls of the list of changes. The page's script fills in the rows. */
export function changeList(changes: readonly Change[], counts: NonNullable<Stats["changes"]>, isHeld: boolean): Markup {
  const cutNote = (kind: (typeof KINDS)[number]): Markup | false => {
    const rest = counts[kind] - changes.filter(([its]) => its === kind).length;
    return rest > 0 && html`<p class="faint">${formatCount(rest)} more ${kind} are not shown.</p>`;
  };
  const lacksOld = changes.some(([kind, , fields]) => kind === "changed" && fields.every(({ length }) => length < 3));
  const kinds = KINDS.map((kind) => [kind, `${kind} (${formatCount(counts[kind])})`] as const);
  return html`<section id="changes" class="${changes.length > FEW && "long"}"><h2>${isHeld ? "Changes that were not published" : "Changes"}</h2>
${lacksOld && html`<p class="faint">Old values are known only for items with a key: --key FIELD.</p>`}
<div class="controls">${searchBox("change-", "Search changes", "URL, field or value")}${choice("change-kind", "Kind", [["", "All"], ...kinds])}</div>
${KINDS.map(cutNote)}${pagedList("change-")}</section>`;
}
