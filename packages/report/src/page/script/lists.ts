/**
 * Lists that lay out one screenful of rows at a time, so that the number of rows hardly matters. What they show is kept
 * after the address's `#`, so Back, a reload and a bookmark all work.
 */
export const LISTS = `
const PAGE = 50;
const lists = [];
let state = new URLSearchParams(location.hash.slice(1));
/** The search box whose typing made the latest entry in the history. More typing replaces that entry. */
let typingIn;

function go(values, box) {
  for (const [key, value] of values) value ? state.set(key, value) : state.delete(key);
  try {
    history[box && box === typingIn ? "replaceState" : "pushState"](null, "", "#" + state);
  } catch {
    // Safari limits how often the history may change. The lists still follow.
  }
  typingIn = box;
  for (const update of lists) update();
}

/** "find" gives the rows that the controls select, and "draw" the elements of one row. */
function pagedList(prefix, names, find, draw) {
  const [list, status, pager] = ["rows", "status", "pager"].map((name) => byId(prefix + name));
  if (!list) return;
  const controls = names.map((name) => byId(prefix + name)).filter(Boolean);
  const valueOf = (control) => (control.type === "checkbox" ? (control.checked ? "" : "no") : control.value);
  let selection, result, first;
  lists.push(() => {
    for (const control of controls) {
      const value = state.get(control.id) ?? "";
      if (control.type === "checkbox") control.checked = !value;
      else if (control.value !== value) control.value = value;
      if (control.selectedIndex < 0) control.value = "";
    }
    const before = [selection, first].join();
    const values = JSON.stringify(controls.map(valueOf));
    if (values !== selection) result = find();
    selection = values;
    const { found, note = "" } = result;
    const asked = Math.floor(Number(state.get(prefix + "from")) / PAGE) * PAGE;
    first = asked > 0 && asked < found.length ? asked : 0;
    if ([selection, first].join() === before) return;
    const shown = found.slice(first, first + PAGE);
    list.replaceChildren(...shown.flatMap((row, at) => draw(row, shown[at - 1])));
    status.textContent = (found.length ? format(first + 1) + " to " + format(first + shown.length) + " of " + format(found.length) : "Nothing matches.") + note;
    pager.hidden = found.length <= PAGE;
    // Not "disabled", which would take the keyboard's focus away on the last page.
    pager.firstElementChild.setAttribute("aria-disabled", first === 0);
    pager.lastElementChild.setAttribute("aria-disabled", first + PAGE >= found.length);
  });
  for (const control of controls)
    control.addEventListener("input", () => go([[control.id, valueOf(control)], [prefix + "from", ""]], control.type === "search" && control));
  pager.addEventListener("click", ({ target }) => {
    if (target.getAttribute("aria-disabled") !== "false") return;
    go([[prefix + "from", String(first + (target === pager.firstElementChild ? -PAGE : PAGE) || "")]]);
    if (list.getBoundingClientRect().top < 0) list.closest("section").scrollIntoView();
  });
}

function visit(id) {
  const section = byId(id);
  if (!section) return;
  const target = section.querySelector("[role=status]") ?? section;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  section.scrollIntoView();
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-go]");
  if (!target) return;
  event.preventDefault();
  const values = new URLSearchParams(target.dataset.go);
  go(values);
  if (values.has("at")) visit(values.get("at"));
  else target.closest("section").scrollIntoView();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.type === "search" || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  (event.target.closest("section")?.querySelector("[type=search]") ?? byId("search") ?? document.querySelector("[type=search]"))?.focus();
});
addEventListener("popstate", () => {
  state = new URLSearchParams(location.hash.slice(1));
  typingIn = undefined;
  for (const update of lists) update();
});
`;

/** Comes after every list has been set up. On a reload, the browser restores the reader's place by itself. */
export const START = `
for (const update of lists) update();
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") visit(state.get("at"));
`;
