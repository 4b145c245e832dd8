import type { Fields } from "../../record.ts";
import type { Feed } from "../feed.ts";
import { resolverOf } from "../resolve.ts";
import type { Run } from "../watcher.ts";
import type { Coverage } from "./coverage.ts";
import { essenceOf, isKeyless } from "./keys.ts";
import { choose, differences, ROW, type Row, surplus } from "./row.ts";
import { TOUCH, type Touch, touchAgain, touchedRows } from "./touches.ts";

const ROWS_A_COMMIT = 2000;

/** What becomes of a touched row. */
interface Decision {
  row: Row;
  changes: Fields[];
  /** It may be on a page that was not read, so it stays for now. */
  isMissing?: boolean;
  isClash?: boolean;
}

/** What is left for later runs, or worth a warning. */
export interface Unsettled {
  missing: number;
  clashes: number;
  /** The id of a row that several differing items share, and their pages. */
  clash?: { rowId: string; urls: unknown[] };
  /** The limit on items had no room for all the changes. */
  isCut: boolean;
}

type Resolve = (item: Fields) => Promise<Fields>;

async function decide(
  [rowId, touches]: [string, Map<string, Touch>],
  stored: Row | undefined,
  { run, coverage, resolve }: { run: Run; coverage: Coverage; resolve: Resolve | undefined },
): Promise<Decision> {
  const before = stored?.items ?? [];
  const pages = new Map(
    Object.entries(stored?.pages ?? {}).map(([id, items]) => [id, items === true ? before : items]),
  );
  let fresh: Fields[] = [];
  let { movedTo } = stored ?? {};
  let wasGiven: Touch["wasGiven"];
  for (const [pageId, touch] of touches) {
    const items = resolve ? await Promise.all(touch.items.map(resolve)) : touch.items;
    if (items.length > 0) pages.set(pageId, items);
    else pages.delete(pageId);
    for (const item of items) fresh.push(item);
    movedTo = touch.movedTo ?? movedTo;
    if (wasGiven !== "same") wasGiven = touch.wasGiven ?? wasGiven;
  }
  const found = [...pages.values()].flat();
  const marked = (items: Fields[], change: string, extra?: Fields): Fields[] =>
    items.map((item) => ({ ...item, change, ...extra }));
  const rowOf = (items: Fields[]): Row => {
    const isSame = (own: Fields[]): boolean => own.length === items.length && own.every((item, n) => item === items[n]);
    return { items, pages: Object.fromEntries(Array.from(pages, ([id, own]) => [id, isSame(own) || own])) };
  };

  if (isKeyless(rowId) ? found.length < before.length : found.length === 0) {
    const missingSince = stored?.missingSince ?? run.round.runBegan;
    if (before.length > 0 && missingSince > coverage.goneIfMissingSince)
      return { row: { ...rowOf(before), missingSince, movedTo }, changes: [], isMissing: true };
    return { row: rowOf(found), changes: marked(surplus(before, found), "gone", movedTo ? { movedTo } : undefined) };
  }
  if (isKeyless(rowId))
    return { row: rowOf(found), changes: wasGiven === "same" ? [] : marked(surplus(found, before), "new") };

  const [old] = before;
  // A page that was not read may hold an outdated copy. So what was just read goes first, and else what the table has.
  if (!coverage.doubt) fresh = [];
  else if (fresh.length === 0 && old) fresh = found.filter((item) => essenceOf(item, run) === essenceOf(old, run));
  const { item, isClash } = choose(found, fresh, run);
  const changed = old ? differences(old, item, run) : wasGiven === "other" ? {} : undefined;
  const changes = changed
    ? marked([item], "changed", { before: changed })
    : old || wasGiven
      ? []
      : marked([item], "new");
  return { row: rowOf([item]), changes, isClash };
}

/** Applies the touches to the rows, and stages the changes. Each commit has whole rows, so a kill loses and repeats none. */
export async function settleRows(run: Run, coverage: Coverage, feed: Feed | undefined): Promise<Unsettled> {
  const { context } = run;
  const { lasting, capacity } = context;
  const how = { run, coverage, resolve: resolverOf(context) };
  const unsettled: Unsettled = { missing: 0, clashes: 0, isCut: false };
  const changes: Fields[] = [];
  const commit = (): Promise<void> => {
    feed?.stage(changes.splice(0));
    return context.commit();
  };
  await context.commit();
  let rows = 0;
  for await (const touched of touchedRows(context)) {
    const [rowId, touches] = touched;
    const decision = await decide(touched, await lasting.get<Row>(ROW + rowId), how);
    const { row, isMissing = false, isClash = false } = decision;
    if (feed) {
      const given = feed.size + changes.length;
      unsettled.isCut = given > 0 && decision.changes.length > 0 && given + decision.changes.length > capacity.items;
      if (unsettled.isCut) break;
      for (const item of decision.changes) {
        changes.push(item);
        if (item.change === "gone" && !item.movedTo) feed.noteGone(1, item.url);
      }
    }
    if (row.items.length > 0) lasting.set(ROW + rowId, row);
    else lasting.delete(ROW + rowId);
    for (const pageId of touches.keys()) lasting.delete(`${TOUCH}${rowId}\t${pageId}`);
    if (isMissing || isClash) touchAgain(context, rowId);
    unsettled.missing += Number(isMissing);
    unsettled.clashes += Number(isClash);
    if (isClash) unsettled.clash ??= { rowId, urls: urlsOf(row) };
    if (++rows % ROWS_A_COMMIT === 0) await commit();
  }
  await commit();
  return unsettled;
}

const urlsOf = ({ items, pages }: Row): unknown[] =>
  [...new Set(Object.values(pages).flatMap((own) => (own === true ? items : own).map(({ url }) => url)))].slice(0, 2);
