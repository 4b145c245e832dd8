import { type Group, groupBy, groupsOf, isCardCell } from "./groups.ts";
import { loneCardOf } from "./lone.ts";
import { type Box, isCell, isHeading, type Outline } from "./outline.ts";
import { type Run, runsOf } from "./runs.ts";
import { Judge, type Rating } from "./scores.ts";
import { type Table, tableOf } from "./tables.ts";
import { zonesOf } from "./zones.ts";

/** Records that a page repeats. */
export interface List extends Rating {
  records: Run[];
  /** The tables that the records are the rows of, if they are read by their columns. */
  tables?: Table[];
}

type GroupOf = (box: Box) => Group | undefined;

const NEVER_RECORDS = new Set(["table", "thead", "tbody", "tfoot", "th", "ul", "ol", "option", "button", "label"]);

/** A long table may be cut into several, of which only the first has the headers. */
const continues = ({ box, headers }: Table, previous: Table): boolean =>
  !headers.some(Boolean) &&
  headers.length === previous.headers.length &&
  box.parent?.children[box.place - 1] === previous.box;

function listsOfGroup(group: Group, groupOf: GroupOf, judge: Judge): List[] {
  const { members, width, regularSize } = group;
  const [first] = members as [Box];
  if (members.length < 2 || first.hidden) return [];
  if (isCell(first) && !members.every(isCardCell)) return [];
  const lists: List[] = [];
  if (width > 0.8 && regularSize > 0 && !NEVER_RECORDS.has(first.tag)) {
    const records = members.map((head) => ({ head, tail: [] }));
    lists.push({ records, ...judge.rateCards(records, width, regularSize) });
  }
  // Headings with no links, each with its paragraphs, are an article.
  const canLead = members.filter(({ links }) => links > 0).length > members.length * 0.7;
  const joined = canLead && first.tag !== "ul" ? runsOf(group, groupOf) : undefined;
  if (joined) {
    const { score, isMain } = judge.rateCards(joined.runs, width + joined.width, regularSize + joined.size);
    lists.push({ records: joined.runs, isMain, score: score * (isHeading(first) || first.tag === "dt" ? 1.2 : 0.95) });
  }
  return lists;
}

/** The list that a page is there to show. One that scores far below the best is only a detail of the page. */
export function mainListOf(lists: List[]): List | undefined {
  return lists.find(({ isMain, score }) => isMain && score >= (lists[0] as List).score / 3);
}

/** A page's repeated records, best first. Lists may overlap: a grid's rows are one, and its cards another. */
export function listsOf(page: Outline): List[] {
  const zones = zonesOf(page);
  const judge = new Judge(page, zones);
  const { groups, groupOf } = groupsOf(page, zones);
  const tables: Table[] = [];
  /** The rows that are read by their table's headers, or are no records at all. */
  const taken = new Set<Box>();
  for (const box of page.boxes) {
    const table = box.tag === "table" && box.size > 0 && zones[box.index] !== "frame" ? tableOf(page, box) : undefined;
    if (table === "properties")
      for (const row of box.children.flatMap((part) => [part, ...part.children])) taken.add(row);
    else if (table) {
      const previous = tables.at(-1);
      if (previous && continues(table, previous)) table.headers = previous.headers;
      tables.push(table);
      if (table.headers.some(Boolean)) for (const row of table.rows) taken.add(row.box);
    }
  }
  // Tables with the same headers are one list, such as a table for each month.
  const keyOf = ({ box, headers }: Table) =>
    JSON.stringify([zones[box.index], headers, headers.some(Boolean) || groupOf(box)?.members[0]?.index]);
  const lists = [...groupBy(tables, keyOf).values()].map((same): List => {
    const rows = same.flatMap((table) => table.rows);
    const records = rows.map(({ box, details }) => ({ head: box, tail: details?.parent ? [details.parent] : [] }));
    return { records, tables: same, ...judge.rateTable(records, same) };
  });
  for (const group of groups)
    if (!group.members.some((member) => taken.has(member))) lists.push(...listsOfGroup(group, groupOf, judge));
  const ranked = lists.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  const head = mainListOf(ranked) ? undefined : loneCardOf(page, judge);
  return head ? [{ records: [{ head, tail: [] }], isMain: true, score: ranked[0]?.score ?? 1 }, ...ranked] : ranked;
}
