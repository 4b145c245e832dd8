/**
 * The page's script. It lays out one screenful of rows at a time, so the number of rows hardly matters, and it puts
 * crawled text only into text nodes. A row is `[group, url, detail, count, known, page, text, page, text, …]`.
 */
export const SCRIPT = String.raw`
const { groups, strings, rows } = JSON.parse(document.getElementById("data").textContent);
const [search, filter, sort, onlyNew, list, status, about, pager] =
  ["search", "filter", "sort", "new", "rows", "status", "about", "pager"].map((id) => document.getElementById(id));
const PAGE = 50;
const format = (count) => count.toLocaleString("en-US");
const byUrl = (a, b) => (strings[a[1]] < strings[b[1]] ? -1 : Number(a[1] !== b[1]));
const ORDERS = { urgent: (a, b) => a[0] - b[0] || b[3] - a[3], count: (a, b) => b[3] - a[3], url: byUrl };
const sorted = {};
let lowered, found, first;

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function link(url) {
  if (!/^https?:\/\//.test(url) || url.endsWith("…")) return make("span", "", url);
  return Object.assign(make("a", "", url), { href: url, target: "_blank" });
}

function draw([group, url, detail, count, known, ...pairs]) {
  const { name, tone } = groups[group];
  const item = make("li", tone, make("div", "url", link(strings[url])),
    make("div", "", make("span", "tag", name), known ? make("span", "tag known", "in baseline") : "", strings[detail]));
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

function show(from) {
  first = from;
  const last = Math.min(first + PAGE, found.length);
  list.replaceChildren(...found.slice(first, last).map(draw));
  status.textContent = found.length ? format(first + 1) + " to " + format(last) + " of " + format(found.length) : "Nothing matches.";
  pager.hidden = found.length <= PAGE;
  pager.firstElementChild.disabled = first === 0;
  pager.lastElementChild.disabled = last === found.length;
}

/** Each string is searched once, however many rows have it. A referrer of a mere warning would match nearly anything. */
function matcher(word) {
  lowered ??= strings.map((text) => text.toLowerCase());
  const hits = lowered.map((text) => text.includes(word));
  const named = groups.map(({ name }) => name.toLowerCase().includes(word));
  return (row) => hits[row[1]] || hits[row[2]] || named[row[0]] ||
    (groups[row[0]].tone === "error" && row.some((place, at) => at > 4 && hits[place]));
}

function update() {
  const wanted = groups.map(({ tone }, index) => ["", tone, String(index)].includes(filter.value));
  const tests = search.value.toLowerCase().split(/\s+/).filter(Boolean).map(matcher);
  const hidesKnown = onlyNew?.checked;
  sorted[sort.value] ??= rows.toSorted(ORDERS[sort.value]);
  found = sorted[sort.value].filter((row) => wanted[row[0]] && !(hidesKnown && row[4]) && tests.every((test) => test(row)));
  const group = groups[filter.value];
  about.hidden = !group;
  if (group) about.replaceChildren(make("b", "", group.name + ". "), group.why + " " + (group.how ?? ""));
  show(0);
}

function goToRows() {
  status.focus({ preventScroll: true });
  document.getElementById("findings").scrollIntoView();
}

for (const control of [search, filter, sort, onlyNew]) control?.addEventListener("input", update);
document.addEventListener("click", ({ target }) => {
  const { group, search: words, step } = target.closest("button")?.dataset ?? {};
  if (step) show(first + PAGE * step);
  else if (group ?? words) {
    [filter.value, search.value] = [group ?? "", words ?? ""];
    update();
  } else return;
  goToRows();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
});
update();
`;
