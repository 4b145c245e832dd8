/** The list of findings. A row is `[group, url, detail, count, known]`, and then its runs of referring pages. */
export const FINDINGS = `
const RUNS = 5;
const REFERRERS_AT_ONCE = 200;
const byUrl = (a, b) => (strings[a[1]] < strings[b[1]] ? -1 : Number(a[1] !== b[1]));
const ORDERS = { "": (a, b) => a[0] - b[0] || b[3] - a[3] || byUrl(a, b), count: (a, b) => b[3] - a[3], url: byUrl };
const sorted = {};
const pageUrls = new Set(pages.map(([url]) => url));
let matchers = [];

function matcher(word) {
  const [, keyword, path] = /^(on|in):(.+)/.exec(word) ?? [];
  const hits = hitsOf((text) => (keyword === "on" ? text === path : keyword ? text.startsWith(path) : text.includes(word)));
  // How many sources before each are hits, so that a run of any length is tested in one step.
  const upTo = [0];
  for (const place of sources) upTo.push(upTo.at(-1) + hits[place]);
  const named = groups.map(({ name }) => !keyword && folded(name).includes(word));
  const itself = (row) => hits[row[1]] || (!keyword && hits[row[2]]) || named[row[0]];
  function inRuns(row) {
    for (let at = RUNS; at < row.length; at += 3)
      if (upTo[row[at] + row[at + 1]] > upTo[row[at]] || (!keyword && hits[row[at + 2]])) return true;
    return false;
  }
  // A warning about a page is mended there. The pages that link to it would match nearly any search.
  const referrersCount = (row) => groups[row[0]].tone === "error" || !pageUrls.has(row[1]) || byId("filter").value === groups[row[0]].name;
  return {
    itself,
    row: (row) => itself(row) || (referrersCount(row) && inRuns(row)),
    referrer: ([source, texts]) => hits[sources[source]] || (!keyword && texts.some((text) => hits[text])),
  };
}

/** Each referring page with its link texts. Those that the search found come first. */
function referrersOf(row, wanted) {
  const texts = new Map();
  for (let at = RUNS; at < row.length; at += 3)
    for (let source = row[at]; source < row[at] + row[at + 1]; source++) {
      if (!texts.has(source)) texts.set(source, []);
      if (row[at + 2] && !texts.get(source).includes(row[at + 2])) texts.get(source).push(row[at + 2]);
    }
  const all = [...texts].map((referrer) => [...referrer, wanted.some((each) => each.referrer(referrer))]);
  return all.sort((a, b) => b[2] - a[2] || a[0] - b[0]);
}

function fillReferrers(list, row, referrers, from, count) {
  const shown = referrers.slice(from, from + count);
  const items = shown.map(([source, texts, isHit]) =>
    make("li", isHit ? "hit" : "", linkTo(sources[source]), ...texts.map((text) => make("q", "", strings[text]))));
  list.append(...items);
  const rest = referrers.length - from - shown.length;
  if (rest > 0) {
    const more = make("button", "plain", rest > REFERRERS_AT_ONCE ? "Show " + REFERRERS_AT_ONCE + " more of " + format(rest) : "Show " + format(rest) + " more");
    list.append(make("li", "", more));
    more.addEventListener("click", () => {
      more.parentElement.remove();
      fillReferrers(list, row, referrers, from + count, REFERRERS_AT_ONCE)[0].firstChild.focus();
    });
  } else if (row[3] > referrers.length)
    list.append(make("li", "faint", format(row[3] - referrers.length) + " more did not fit in this file. --links FILE lists them all."));
  return items;
}

function referrerList(row) {
  const { tone, firstOnly } = groups[row[0]];
  const wanted = matchers.filter(({ itself }) => !itself(row));
  const list = make("ul", "");
  const details = make("details", "", make("summary", "", firstOnly ? "First found on" : counted(row[3], "referring page")), list);
  details.open = wanted.length > 0 || (tone === "error" && row[3] <= 3);
  const fill = () => list.firstChild || fillReferrers(list, row, referrersOf(row, wanted), 0, wanted.length > 0 ? 5 : PAGE);
  if (details.open || row[3] <= PAGE) fill();
  else details.addEventListener("toggle", fill);
  return details;
}

pagedList("", ["search", "filter", "sort", "new"], () => {
  const [{ value: filter }, { value: sort }] = [byId("filter"), byId("sort")];
  const onlyNew = byId("new")?.checked;
  const wanted = groups.map(({ tone, name }) => ["", tone, name].includes(filter));
  matchers = wordsOf(byId("search").value).map(matcher);
  sorted[sort] ??= rows.toSorted(ORDERS[sort]);
  const all = sorted[sort].filter((row) => wanted[row[0]] && matchers.every((each) => each.row(row)));
  const found = onlyNew ? all.filter((row) => !row[4]) : all;
  for (const button of byId("groups").children) {
    button.setAttribute("aria-pressed", button.value === filter);
    button.lastChild.textContent = button.lastChild.dataset[onlyNew ? "new" : "all"];
  }
  return { found, note: all.length > found.length ? " (" + format(all.length - found.length) + " in the baseline hidden)" : "" };
}, (row, previous) => {
  const [group, url, detail, count, known] = row;
  const { name, tone, why, how = "" } = groups[group];
  const item = make("li", "row " + tone, make("div", "url", linkTo(url)),
    make("div", "", make("span", "tag", name), known ? make("span", "tag known", "in baseline") : "", strings[detail]),
    count > 0 ? referrerList(row) : "");
  const isGrouped = !byId("sort").value || byId("filter").value === name;
  if (!isGrouped || group === previous?.[0]) return item;
  return [make("li", "about " + tone, make("h3", "tag", name), why + " ", make("span", "faint", how)), item];
});
`;
