/**
 * The page's script. It lays out one screenful of rows at a time, so the number of rows hardly matters, and it puts
 * crawled text only into text nodes. A row is `[group, url, detail, count, known, page, text, page, text, …]`.
 */
export const SCRIPT = String.raw`
const { origin: site, groups, strings, rows } = JSON.parse(document.getElementById("data").textContent);
const [search, filter, sort, onlyNew, list, tally, pager] =
  ["search", "filter", "sort", "new", "rows", "status", "pager"].map((id) => document.getElementById(id));
const PAGE = 50;
const format = (count) => count.toLocaleString("en-US");
const short = (text) => (site ? text.replace(/https?:\/\/[^/\s]+(?=\/)/g, (origin) => (origin === site ? "" : origin)) : text);
const byUrl = (a, b) => (strings[a[1]] < strings[b[1]] ? -1 : Number(a[1] !== b[1]));
const ORDERS = { urgent: (a, b) => a[0] - b[0] || b[3] - a[3] || byUrl(a, b), count: (a, b) => b[3] - a[3], url: byUrl };
const sorted = {};
let lowered, found, first;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function link(url) {
  const label = url.startsWith(site + "/") ? url.slice(site.length) : url;
  if (!/^https?:\/\/(?![^/]*\.invalid\/)/.test(url) || url.endsWith("…")) return make("span", "", label);
  return Object.assign(make("a", "", label), { href: url, target: "_blank" });
}

function draw([group, url, detail, count, known, ...pairs]) {
  const { name, tone } = groups[group];
  const item = make("li", "row " + tone, make("div", "url", link(strings[url])),
    make("div", "", make("span", "tag", name), known ? make("span", "tag known", "in baseline") : "", short(strings[detail])));
  if (count === 0) return item;
  const pages = make("ul", "");
  for (let at = 0; at < pairs.length; at += 2) {
    const text = strings[pairs[at + 1]];
    pages.append(make("li", "", link(strings[pairs[at]]), text && make("q", "", text)));
  }
  if (count > pairs.length / 2) pages.append(make("li", "faint", "and " + format(count - pairs.length / 2) + " more"));
  const summary = make("summary", "", format(count) + (count === 1 ? " referring page" : " referring pages"));
  item.append(Object.assign(make("details", "", summary, pages), { open: tone === "error" && count <= 3 }));
  return item;
}

function heading({ name, tone, why, how = "" }) {
  return make("li", "about " + tone, make("h3", "tag", name), why + " ", make("span", "faint", how));
}

function show(from) {
  first = from;
  const shown = found.slice(first, first + PAGE);
  const isGrouped = sort.value === "urgent" || filter.value in groups;
  list.replaceChildren(...shown.flatMap((row, at) =>
    isGrouped && row[0] !== shown[at - 1]?.[0] ? [heading(groups[row[0]]), draw(row)] : draw(row)));
  const last = first + shown.length;
  tally.textContent = found.length ? format(first + 1) + " to " + format(last) + " of " + format(found.length) : "Nothing matches.";
  pager.hidden = found.length <= PAGE;
  pager.firstElementChild.disabled = first === 0;
  pager.lastElementChild.disabled = last === found.length;
}

/** Each string is searched once, however many rows have it. A referrer of a mere warning would match nearly anything. */
function matcher(word) {
  lowered ??= strings.map((text) => text.toLowerCase());
  const [, keyword, path] = /^(on|in):(.+)/.exec(word) ?? [];
  const url = path?.startsWith("/") ? site + path : path;
  const hits = lowered.map((text) => (keyword === "on" ? text === url : keyword ? text.startsWith(url) : text.includes(word)));
  const inReferrers = (row) => row.some((place, at) => at > 4 && hits[place]);
  if (keyword === "on") return inReferrers;
  const named = groups.map(({ name }) => name.toLowerCase().includes(word));
  return (row) => hits[row[1]] || (!keyword && hits[row[2]]) || named[row[0]] || (groups[row[0]].tone === "error" && inReferrers(row));
}

function update() {
  const wanted = groups.map(({ tone }, index) => ["", tone, String(index)].includes(filter.value));
  const tests = search.value.toLowerCase().split(/\s+/).filter(Boolean).map(matcher);
  const hidesKnown = onlyNew?.checked;
  sorted[sort.value] ??= rows.toSorted(ORDERS[sort.value]);
  found = sorted[sort.value].filter((row) => wanted[row[0]] && !(hidesKnown && row[4]) && tests.every((test) => test(row)));
  for (const button of document.getElementById("groups").children)
    button.setAttribute("aria-pressed", button.dataset.group === filter.value);
  show(0);
}

for (const control of [search, filter, sort, onlyNew]) control?.addEventListener("input", update);
document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { group = "", search: words = "", step } = button.dataset;
  const isBesideList = button.parentElement.id === "groups";
  if (step) show(first + PAGE * step);
  else {
    filter.value = group;
    if (!isBesideList) search.value = words;
    update();
  }
  if (!isBesideList) tally.focus({ preventScroll: true });
  document.getElementById("findings").scrollIntoView();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
update();
`;
