// Source that runs in the page: which rows of an earlier snapshot a later one has lost. See scripts.ts.

/** What counts as a list's rows. */
const ROWS = `
  const partsOf = (kids) => kids.filter((kid) => kid.kids);
  const isControl = (part) => /^(?:td|th|button|input|label|option)$/.test(part.node.localName);
  /** A pager's numbers change with the rows, but are not rows. */
  const isPageNumber = (part) => /^(?:[#/?][^\\n]*\\n)?\\d{1,4}$/.test(part.key) && part.node.closest("nav, [class*=pagin i], [class*=pager i]");
  const mayBeRow = (part) => part.key !== "" && !isControl(part) && !isPageNumber(part);

  /** A page of a list may have only one row. */
  const isRowAlone = ({ kind, key }) =>
    /^(?:li |article |tr .* td$)|[ _-](?:row|item|card|result|product|post|quote|entry|review) /.test(kind) && key.split("\\n", 30).length < 30;

  /** The kinds of row that a list has, in either snapshot. A sentence with words in bold is no list. */
  function rowKinds(old, now) {
    const kinds = new Set(old.kinds);
    if (old.hasText && now.hasText) return kinds;
    for (const list of [old, now]) {
      const seen = new Set();
      for (const part of partsOf(list.kids).filter(mayBeRow)) {
        if (seen.has(part.kind) || isRowAlone(part)) kinds.add(part.kind);
        seen.add(part.kind);
      }
    }
    return kinds;
  }`;

/** A virtual list shows the rows near the viewport. A row is known by its place in the box, so alike rows both stay. */
const BY_PLACE = `
  const middle = (row) => row.top + row.height / 2;
  const covers = (row, other) =>
    middle(other) >= row.top && middle(other) < row.top + row.height && Math.abs(row.left - other.left) <= row.width / 2;
  const byPlace = (a, b) => (Math.abs(a.top - b.top) < 2 ? a.left - b.left : a.top - b.top);
  // Rows that wait to be used again are parked far away, or hidden. A sticky one has no place of its own.
  const hasPlace = (row) => row.height > 0 && row.top > -5000 && !isFloating(row);
  const isFloating = (row) =>
    (row.floats ??= row.node.isConnected && /sticky|fixed|hidden/.test(((style) => style.position + style.visibility)(getComputedStyle(row.node))));

  const spanOf = (rows) => rows.reduce(([first, last], row) => [Math.min(first, row.top), Math.max(last, row.top + row.height)], [Infinity, 0]);

  function uniqueByKey(rows) {
    const found = new Map();
    for (const row of rows) found.set(row.key, found.has(row.key) ? undefined : row);
    return found;
  }

  /** How far rows have moved since, as when the list has measured those above them: the shift by which most fit. */
  function driftOf(earlier, rows) {
    const keys = new Set(rows.map((row) => row.key));
    const twins = uniqueByKey(earlier.filter((row) => keys.has(row.key)));
    const shifts = rows.flatMap((row) => (twins.get(row.key) ? Math.round(row.top - twins.get(row.key).top) : []));
    if (shifts.every((shift) => shift === 0)) return 0;
    const [first, last] = spanOf(rows);
    const fitOf = (shift) =>
      earlier.filter((old) => middle(old) + shift >= first && middle(old) + shift < last).reduce((fit, old) => {
        const moved = { ...old, top: old.top + shift };
        return fit + (rows.find((row) => covers(row, moved))?.key === old.key ? 1 : -1);
      }, 0);
    const fits = [...new Set([0, ...shifts])].slice(0, 8).map((shift) => [shift, fitOf(shift)]);
    return fits.reduce((best, each) => (each[1] > Math.max(best[1], 0) ? each : best))[0];
  }

  /** Gives all rows so far, or nothing if these are not other rows of the same virtual list. */
  function mergeByPlace(old, now, hasClicked) {
    // A virtual list shows few rows at a time, and comparing places takes each with each.
    if (!old.placed && partsOf(now.kids).length > 1000) return undefined;
    const [before, rows] = [old, now].map((list) => partsOf(list.kids).filter((part) => mayBeRow(part) && hasPlace(part)));
    if (rows.length === 0) return old.placed;
    const [[firstBefore, lastBefore], [first, last]] = [spanOf(before), spanOf(rows)];
    if (!old.placed && first <= firstBefore + 1) return undefined;
    const drift = driftOf(old.placed ?? before, rows);
    const earlier = (old.placed ?? before).map((row) => (drift ? { ...row, top: row.top + drift } : row));
    const [shownBefore, shownNow] = [uniqueByKey(before), uniqueByKey(rows)];
    let [replaced, same] = [0, 0];
    const away = earlier.filter((row) => {
      // A row that has kept its element and its words has only moved.
      const twin = shownBefore.get(row.key)?.copy === row.copy && shownNow.get(row.key);
      if (twin?.node === row.node && Math.abs(twin.top - row.top) < last - first) return void same++;
      const successor = middle(row) >= first && middle(row) < last && rows.find((other) => covers(other, row));
      if (successor) successor.key === row.key ? same++ : replaced++;
      return !successor;
    });
    const isOtherPage = hasClicked && replaced > same;
    // Rows that only leave the end of a list are not what scrolling does.
    const hasMovedOn = last > lastBefore + drift && away.some((row) => middle(row) < first);
    if (isOtherPage || !(old.placed || hasMovedOn)) return undefined;
    return [...away, ...rows].sort(byPlace);
  }`;

/** A "Next" button replaces all rows, and a feed may drop its oldest. A row is then known by its place in the sequence. */
const BY_ORDER = `
  /** How many of the last rows begin the list now. One alike row at a page's end and the next one's start is two rows. */
  function overlapOf(before, rows) {
    for (let from = 1; from < before.length; from++) {
      const count = before.length - from;
      if (count >= rows.length || before[from].key !== rows[0].key) continue;
      const rest = before.slice(from);
      if (!rest.every((row, at) => row.key === rows[at].key)) continue;
      if (rest[0].node === rows[0].node || rest.some((row) => row.key !== rest[0].key)) return count;
    }
    return 0;
  }

  /** Gives the rows that were taken away. */
  function lostInOrder(before, rows, clicked, isPaged) {
    if (before.length === 0 || rows.length === 0) return [];
    const overlap = overlapOf(before, rows);
    if (overlap > 0) return before.slice(0, -overlap);
    if (before.some((row) => clicked?.has(row.node))) return [];
    const counts = new Map();
    for (const { key } of rows) counts.set(key, (counts.get(key) ?? 0) + 1);
    const isStillThere = ({ key }) => counts.get(key) > 0 && counts.set(key, counts.get(key) - 1);
    const byNode = new Map(rows.map((row) => [row.node, row]));
    // A row may have been expanded, or be a wrapper around the real list.
    const hasOnlyGained = (row, at) => {
      const [had, has] = [row, byNode.get(row.node) ?? rows[at]].map((each) => each?.key.split("\\n") ?? []);
      const lines = new Set(has);
      return has.length > had.length && had.filter((line) => lines.has(line)).length > had.length / 2;
    };
    const lost = before.filter((row, at) => !isStillThere(row) && !hasOnlyGained(row, at)).length;
    // The click has closed a part, or filtered the list.
    const earlier = new Map(before.map((row) => [row.node, row.key]));
    if (!isPaged && rows.every((row) => earlier.get(row.node) === row.key)) return [];
    const [staying, hasGrown] = [before.filter((row) => byNode.has(row.node)).length, rows.length > before.length];
    const startOf = (row) => row?.key.split("\\n")[0];
    if (lost === 0 || (hasGrown && before.every((row) => startOf(byNode.get(row.node)) === startOf(row)))) return [];
    if (clicked) return lost * 2 >= before.length || (staying === 0 && !hasGrown) ? before : [];
    // With no click, rows that change may be a ticker's. Those begin as they did.
    const starts = new Set(rows.map(startOf));
    const isRenewed = before.length > 2 && staying === 0 && before.every((row) => !starts.has(startOf(row)));
    return isRenewed && !/carousel|slide|ticker/i.test(rows[0].node.parentElement?.className) ? before : [];
  }`;

/**
 * `merge(old, now, clicked)` gives `now` with what it has lost. `clicked` holds the element that was clicked since, and
 * its ancestors. A list then has `gone`, the rows of its earlier pages; `placed`, those of a virtual list; and `all`, the
 * children to write. A part `keeps` something if it or any below it has such rows, and `turns` counts their losses.
 */
export const MERGE = `${ROWS} ${BY_PLACE} ${BY_ORDER}
  function mergeList(old, now, clicked) {
    const kinds = rowKinds(old, now);
    if (kinds.size === 0) return undefined;
    const isRow = (part) => part.kids && mayBeRow(part) && kinds.has(part.kind);
    const rows = now.kids.filter(isRow);
    // A list that is empty while it loads is compared again when it has rows.
    if (rows.length === 0 && (old.keeps || !old.kids.some((kid) => clicked?.has(kid.node)))) {
      const keys = new Set(old.kids.map((kid) => kid.key));
      return { ...old, node: now.node, keeps: true, extra: now.kids.filter((kid) => kid.key && !keys.has(kid.key)) };
    }
    const placed = mergeByPlace(old, now, clicked);
    const before = old.placed ?? old.kids.filter(isRow);
    const lost = placed ? [] : old.placed ?? lostInOrder(before, rows, clicked, old.gone?.length > 0);
    if (!placed && lost.length === 0 && !old.gone) return undefined;
    const pageKey = (list) => list.map((row) => row.key).join("\\0");
    const pages = new Set(old.pages);
    if (lost === before) pages.add(pageKey(lost));
    // The last page's "Next" may lead to the first again.
    if (clicked && pages.has(pageKey(rows))) return { ...old, node: now.node };
    const gone = [...(old.gone ?? []), ...lost];
    const isReplaced = placed ? (kid) => kid.kids && (isRow(kid) || (mayBeRow(kid) && hasPlace(kid))) : () => false;
    const start = Math.max(0, now.kids.findIndex((kid) => isRow(kid) || isReplaced(kid)));
    const others = now.kids.slice(start).filter((kid) => !isReplaced(kid));
    const all = [...now.kids.slice(0, start), ...gone, ...(placed ?? []), ...others];
    const turns = (old.turns ?? 0) + (lost.length > 0 || placed?.length > before.length ? 1 : 0);
    return { ...now, kinds, pages, gone, placed, all, turns, keeps: true };
  }

  const holdsList = (part) => {
    const kinds = rowKinds(part, part);
    return partsOf(part.kids).filter((kid) => mayBeRow(kid) && kinds.has(kid.kind)).length > 1 || partsOf(part.kids).some(holdsList);
  };

  function merge(old, now, clicked) {
    if (!old.kids || !now.kids || (!old.keeps && old.key === now.key)) return now;
    const list = mergeList(old, now, clicked);
    if (list) return list;
    // A page may be built anew, so a part with no element in common is paired with the next one like it.
    const nodes = new Set(now.kids.map((kid) => kid.node));
    const earlier = partsOf(old.kids);
    const byNode = new Map(earlier.map((part) => [part.node, part]));
    const nameOf = (part) => part.node.localName + " " + (part.copy.id || part.copy.classList[0]);
    const spare = new Map();
    for (const part of earlier.filter(({ node }) => !nodes.has(node)).reverse())
      spare.get(nameOf(part))?.push(part) ?? spare.set(nameOf(part), [part]);
    const kids = now.kids.map((kid) => {
      const twin = kid.kids && (byNode.get(kid.node) ?? spare.get(nameOf(kid))?.pop());
      return twin ? merge(twin, kid, clicked) : kid;
    });
    // A whole list may give way to "No more results". A banner that the click has closed is no loss.
    const left = [...spare.values()].flat().reverse();
    const orphans = left.filter((part) => part.keeps || (clicked && !clicked.has(part.node) && holdsList(part)));
    const at = Math.min(kids.length, old.kids.indexOf(orphans[0]));
    if (orphans.length > 0) kids.splice(at, 0, ...orphans.map((part) => ({ ...part, keeps: true })));
    const turns = kids.reduce((sum, kid) => sum + (kid.turns ?? 0), 0);
    return { ...now, kids, turns, keeps: kids.some((kid) => kid.keeps) };
  }`;
